// The drawing context that every layer shares, and the strokes that several of them make.
import { TURN } from "../scene/geometry";
import type { Bounds } from "../scene/grid";
import type { Point } from "../wire/world";

export type Context = CanvasRenderingContext2D;

export const FONT = 'system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif';
export const INK = "#05080f";

/** The picture that is being drawn. The context's unit is the metre. */
export interface Brush {
  context: Context;
  /** CSS pixels to the metre. */
  scale: number;
  /** What is on screen, in metres. */
  view: Bounds;
  /** Real time, for what pulses and spins. */
  seconds: number;
}

export function createContext(width: number, height: number): Context {
  const canvas = document.createElement("canvas");
  canvas.width = width;
  canvas.height = height;
  return contextOf(canvas);
}

export function contextOf(
  canvas: HTMLCanvasElement,
  settings?: CanvasRenderingContext2DSettings,
): Context {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

export function isInView({ view }: Brush, { x, y }: Point, margin: number): boolean {
  return (
    x > view.left - margin &&
    x < view.right + margin &&
    y > view.top - margin &&
    y < view.bottom + margin
  );
}

/** A `#rrggbb` colour at an opacity from 0 to 1. */
export function faded(color: string, opacity: number): string {
  const byte = Math.round(Math.max(0, Math.min(1, opacity)) * 255);
  return color + byte.toString(16).padStart(2, "0");
}

export function disc(context: Context, x: number, y: number, radius: number, fill: string): void {
  context.beginPath();
  context.arc(x, y, radius, 0, TURN);
  context.fillStyle = fill;
  context.fill();
}

export function strokePath(context: Context, color: string, width: number): void {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke();
}

export function ring(context: Context, at: Point, radius: number, color: string, width: number) {
  context.beginPath();
  context.arc(at.x, at.y, radius, 0, TURN);
  strokePath(context, color, width);
}

export function line(context: Context, from: Point, to: Point, color: string, width: number) {
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
  strokePath(context, color, width);
}

const GLOW_PIXELS = 64;
const glows = new Map<string, HTMLCanvasElement>();

/** Adds light. A kept sprite costs far less than a gradient or a blur in each picture. */
export function glow(context: Context, at: Point, radius: number, color: string, strength = 1) {
  let sprite = glows.get(color);
  if (!sprite) {
    const half = GLOW_PIXELS / 2;
    const paint = createContext(GLOW_PIXELS, GLOW_PIXELS);
    const light = paint.createRadialGradient(half, half, 0, half, half, half);
    for (let stop = 0; stop <= 8; stop++) {
      light.addColorStop(stop / 8, faded(color, (1 - stop / 8) ** 2.2));
    }
    paint.fillStyle = light;
    paint.fillRect(0, 0, GLOW_PIXELS, GLOW_PIXELS);
    glows.set(color, (sprite = paint.canvas));
  }
  const opacity = context.globalAlpha;
  context.globalCompositeOperation = "lighter";
  context.globalAlpha = opacity * Math.max(0, Math.min(1, strength));
  context.drawImage(sprite, at.x - radius, at.y - radius, radius * 2, radius * 2);
  context.globalAlpha = opacity;
  context.globalCompositeOperation = "source-over";
}

const paths = new Map<string, Path2D>();

export function pathOf(svg: string): Path2D {
  let path = paths.get(svg);
  if (!path) paths.set(svg, (path = new Path2D(svg)));
  return path;
}

export function emblem(context: Context, svg: string, at: Point, radius: number, fill: string) {
  context.save();
  context.translate(at.x, at.y);
  context.scale(radius, radius);
  context.fillStyle = fill;
  context.fill(pathOf(svg));
  context.restore();
}

/** Centred, outlined text that keeps its size in pixels at any zoom. */
export function label(brush: Brush, text: string, at: Point, color: string, pixels = 11): void {
  const { context, scale } = brush;
  context.save();
  context.translate(at.x, at.y);
  context.scale(1 / scale, 1 / scale);
  context.font = `600 ${pixels}px ${FONT}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = faded(INK, 0.8);
  context.strokeText(text, 0, 0);
  context.fillStyle = color;
  context.fillText(text, 0, 0);
  context.restore();
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}
