// Which part of the map is on screen. It glides to where it is sent.
import { clamp } from "../scene/geometry";
import type { Bounds, Grid } from "../scene/grid";
import type { Point } from "../wire/world";

const MAX_SCALE = 140;
const MAX_FITTED_SCALE = 64;

/** Following shows about this many metres across the screen's shorter side. */
const FOLLOW_SPAN_METERS = 17;
const GLIDE_PER_SECOND = 12;

/** The score strip lies over the top of the board. */
const MARGIN = { top: 64, side: 14, bottom: 14 };

/** A player's unit must not be under the prompt or the camera's buttons either. */
export const PLAYERS_MARGIN = { top: 100, side: 14, bottom: 48 };

export type CameraMode = "fit" | "follow" | "free";

export class Camera {
  center: Point = { x: 0, y: 0 };
  /** CSS pixels to the metre. 0 until the first picture. */
  scale = 0;
  width = 0;
  height = 0;
  /** Where the mouse is on the board, or where a player's finger was dragged, in CSS pixels. */
  pointer: Point | undefined;
  /** A finger leaves no cursor, so one is drawn. */
  hasCrosshair = false;
  onModeChange: (() => void) | undefined;

  private goal: Point = { x: 0, y: 0 };
  private goalScale: number | undefined;
  private fittedScale = 1;

  constructor(
    public mode: CameraMode = "fit",
    private readonly margin = MARGIN,
  ) {}

  setMode(mode: CameraMode): void {
    if (mode === this.mode) return;
    if (mode === "free") [this.goal, this.goalScale] = [this.center, this.scale];
    else this.goalScale = undefined;
    this.mode = mode;
    this.onModeChange?.();
  }

  update(seconds: number, grid: Grid, followed: Point | undefined): void {
    const { top, side, bottom } = this.margin;
    const fit = Math.min(
      (this.width - 2 * side) / grid.width,
      (this.height - top - bottom) / grid.height,
    );
    this.fittedScale = clamp(fit, 0.1, MAX_FITTED_SCALE);
    const closeScale = Math.min(this.width, this.height) / FOLLOW_SPAN_METERS;
    const isClose = this.mode === "follow" && followed !== undefined;
    const scale = this.goalScale ?? Math.max(this.fittedScale, isClose ? closeScale : 0);

    if (this.mode === "free") {
      this.goal = { x: clamp(this.goal.x, 0, grid.width), y: clamp(this.goal.y, 0, grid.height) };
    } else {
      const { x, y } = isClose ? followed : { x: grid.width / 2, y: grid.height / 2 };
      this.goal = {
        x: framed(x, grid.width, this.width, side, side, scale),
        y: framed(y, grid.height, this.height, top, bottom, scale),
      };
    }
    const share = this.scale === 0 ? 1 : 1 - Math.exp(-seconds * GLIDE_PER_SECOND);
    // It comes to rest exactly, or the map's fine lines would shimmer for ever.
    const glide = (from: number, to: number) =>
      Math.abs(to - from) < 0.002 ? to : from + (to - from) * share;
    this.center = { x: glide(this.center.x, this.goal.x), y: glide(this.center.y, this.goal.y) };
    this.scale = glide(this.scale, scale);
  }

  /** With an `anchor` on screen it zooms at once, and keeps that point still unless it follows. */
  zoom(factor: number, anchor?: Point): void {
    if (this.scale === 0) return;
    if (this.mode === "fit") this.setMode("free");
    const from = this.goalScale ?? this.scale;
    this.goalScale = clamp(from * factor, this.fittedScale * 0.7, MAX_SCALE);
    if (!anchor || this.mode === "follow") return;
    const before = this.toWorld(anchor);
    this.scale = this.goalScale;
    const after = this.toWorld(anchor);
    this.pan((after.x - before.x) * this.scale, (after.y - before.y) * this.scale);
  }

  /** Drags the map by that many pixels. */
  pan(right: number, down: number): void {
    if (this.scale === 0) return;
    this.setMode("free");
    this.center = { x: this.center.x - right / this.scale, y: this.center.y - down / this.scale };
    this.goal = this.center;
  }

  toWorld({ x, y }: Point): Point {
    return {
      x: this.center.x + (x - this.width / 2) / this.scale,
      y: this.center.y + (y - this.height / 2) / this.scale,
    };
  }

  get view(): Bounds {
    const { x: left, y: top } = this.toWorld({ x: 0, y: 0 });
    const { x: right, y: bottom } = this.toWorld({ x: this.width, y: this.height });
    return { left, top, right, bottom };
  }
}

/** On one axis, the centre nearest to `wanted` that wastes no screen beyond the map's edge. */
function framed(
  wanted: number,
  tiles: number,
  pixels: number,
  before: number,
  after: number,
  scale: number,
): number {
  const least = (pixels / 2 - before) / scale - 0.5;
  const most = tiles - 0.5 - (pixels / 2 - after) / scale;
  return least > most ? (least + most) / 2 : clamp(wanted, least, most);
}
