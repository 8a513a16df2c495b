// Draws what is marked on the ground: owned tiles, zones, the ring, a crosshair, debug drawings.
import { ahead, TURN } from "../scene/geometry";
import type { Scene } from "../scene/scene";
import type { Sides } from "../scene/sides";
import type { Debug } from "../wire/command";
import type { Point, Zone } from "../wire/world";
import * as paint from "./brush";
import { faded, type Brush } from "./brush";

const ZONE_COLOR = "#d7e6ff";
const CONTESTED_COLOR = "#ffe66b";
export const RING_COLOR = "#ff3b6b";
const CROSSHAIR_COLOR = "#fff3c4";
const DEBUG_COLOR = "#7dffb2";

export function drawOwnedTiles(brush: Brush, scene: Scene): void {
  const { context, scale } = brush;
  const inset = scale > 10 ? 0.06 : 0;
  for (const [owner, tiles] of scene.ownedTiles) {
    const { color, emblem } = scene.sides.sideStyle(owner);
    const seen = tiles.filter(([x, y]) => paint.isInView(brush, { x, y }, 1));
    context.fillStyle = faded(color, inset ? 0.27 : 0.5);
    for (const [x, y] of seen) {
      context.fillRect(x - 0.5 + inset, y - 0.5 + inset, 1 - 2 * inset, 1 - 2 * inset);
    }
    if (!inset) continue;
    for (const [x, y] of seen) paint.emblem(context, emblem, { x, y }, 0.14, faded(color, 0.55));
  }
}

function captionOf({ kind, id, order, team, contested }: Zone): string {
  if (contested) return "contested";
  if (kind === "checkpoint" && order !== undefined) return `checkpoint ${order}`;
  return kind === "marker" ? id : `${team ?? ""} ${kind}`.trim();
}

export function drawZones(brush: Brush, zones: Zone[], sides: Sides): void {
  const { context, scale, seconds } = brush;
  for (const zone of zones) {
    const at = zone.position;
    const radius = Math.max(zone.radiusMeters, 4 / scale);
    if (!paint.isInView(brush, at, radius + 1)) continue;
    const side = zone.holder ?? zone.team;
    const sideStyle = side === undefined ? undefined : sides.sideStyle(side);
    const color = zone.contested ? CONTESTED_COLOR : (sideStyle?.color ?? ZONE_COLOR);
    const fill = context.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
    fill.addColorStop(0.3, faded(color, 0.04));
    fill.addColorStop(1, faded(color, 0.24));
    context.beginPath();
    context.arc(at.x, at.y, radius, 0, TURN);
    context.fillStyle = fill;
    context.fill();
    paint.strokePath(context, faded(color, 0.85), 1.5 / scale);

    const dash = (radius * 0.88 * TURN) / 24;
    context.setLineDash([dash, dash]);
    context.lineDashOffset = seconds * (zone.contested ? 2 : 0.3);
    paint.ring(context, at, radius * 0.88, faded(color, 0.45), radius * 0.045);
    context.setLineDash([]);
    if (sideStyle) paint.emblem(context, sideStyle.emblem, at, radius * 0.28, faded(color, 0.4));
    // Stands are many and alike, so their names would only hide the map.
    if (scale < 13 || zone.kind === "stand") continue;
    const below = { x: at.x, y: at.y + radius + 9 / scale };
    paint.label(brush, paint.shortened(captionOf(zone), 24).toUpperCase(), below, color, 10);
  }
}

/** Shades the map outside the ring, and marks where the ring will end. */
export function drawRing({ context, scale, seconds }: Brush, { params, grid }: Scene): void {
  const { ring } = params;
  if (!ring) return;
  const at = ring.position;
  context.save();
  context.beginPath();
  context.rect(-0.5, -0.5, grid.width, grid.height);
  context.clip();
  context.moveTo(at.x + ring.radiusMeters, at.y);
  context.arc(at.x, at.y, ring.radiusMeters, 0, TURN);
  context.fillStyle = faded(RING_COLOR, 0.2);
  context.fill("evenodd");
  const pulse = 0.2 + 0.08 * Math.sin(seconds * 4);
  paint.ring(context, at, ring.radiusMeters + 0.2, faded(RING_COLOR, pulse), 0.4);
  paint.ring(context, at, ring.radiusMeters, RING_COLOR, 2 / scale);
  context.setLineDash([0.3, 0.3]);
  paint.ring(context, at, ring.endRadiusMeters, faded(RING_COLOR, 0.6), 1.5 / scale);
  context.restore();
}

export function drawCrosshair({ context, scale }: Brush, at: Point): void {
  paint.ring(context, at, 13 / scale, CROSSHAIR_COLOR, 2 / scale);
  for (const degrees of [0, 90, 180, 270]) {
    const [from, to] = [ahead(at, degrees, 6 / scale), ahead(at, degrees, 20 / scale)];
    paint.line(context, from, to, CROSSHAIR_COLOR, 2 / scale);
  }
}

/** The text goes under the unit, which is at `anchor`. */
export function drawDebug(brush: Brush, debug: Debug, anchor: Point | undefined): void {
  const { context, scale } = brush;
  for (const { from, to, color = DEBUG_COLOR } of debug.lines ?? []) {
    paint.line(context, from, to, color, 2 / scale);
    paint.disc(context, to.x, to.y, 2.5 / scale, color);
  }
  for (const { center, radiusMeters, color = DEBUG_COLOR } of debug.circles ?? []) {
    paint.ring(context, center, Math.max(radiusMeters, 1 / scale), color, 2 / scale);
  }
  if (!anchor) return;
  debug.text?.split("\n", 4).forEach((text, row) => {
    const at = { x: anchor.x, y: anchor.y + 1 + (12 + row * 14) / scale };
    paint.label(brush, paint.shortened(text, 48), at, DEBUG_COLOR, 12);
  });
}
