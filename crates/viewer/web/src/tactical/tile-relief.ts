// Paints a part of the map, with the faces, shadows and lamps that give it height.
//
// A face is drawn inside its own tile, so that every edge on screen is where a body would stop.
import { isSolid, widened, type Bounds, type Grid } from "../scene/grid";
import type { Ground } from "../wire/world";
import { faded, FONT, glow, type Context } from "./brush";
import { grain, HAZARD_LIGHT, paintSurface, RIFT_LIGHT, WELL_LIGHT } from "./tile-surfaces";

/** How many tiles away a tile's shadow or light can be seen. */
export const REACH_TILES = 2;

const WALL_METERS = 200;
const GAP_METERS = -3;
const LAMP_LIGHT = "#6fc3ff";

function heightOf(ground: Ground): number {
  if (isSolid(ground)) return WALL_METERS;
  return ground.terrain === "gap" ? GAP_METERS : (ground.elevationMeters ?? 0);
}

/** How far the ground falls from one tile to another. An unknown tile counts as level. */
function drop(from: Ground | undefined, to: Ground | undefined): number {
  return from && to ? heightOf(from) - heightOf(to) : 0;
}

const shadowLength = (meters: number) => (meters <= 0 ? 0 : Math.min(0.62, 0.12 + meters * 0.16));

/** The light comes from the north-west. */
function paintShadows(context: Context, grid: Grid, ground: Ground, x: number, y: number): void {
  const [left, top] = [x - 0.5, y - 0.5];
  const cast = (dx: number, dy: number) => shadowLength(drop(grid.at(x + dx, y + dy), ground));
  const [north, west, corner] = [cast(0, -1), cast(-1, 0), cast(-1, -1)];
  if (north + west + corner === 0) return;
  context.fillStyle = "#01030a30";
  for (const share of [1, 0.72, 0.4]) {
    const [n, w, c] = [north * share, west * share, corner * share];
    context.beginPath();
    const polygon = (...points: [number, number][]) => {
      points.forEach(([u, v], index) => context[index ? "lineTo" : "moveTo"](left + u, top + v));
      context.closePath();
    };
    if (n) polygon([0, 0], [1, 0], [1, n], [c ? 0 : n, n]);
    if (w) polygon([0, 0], [w, c ? 0 : w], [w, 1], [0, 1]);
    if (c) polygon([0, 0], [c, 0], [c, c], [0, c]);
    context.fill();
  }
}

function paintFace(context: Context, x: number, top: number, depth: number, colors: string[]) {
  const face = context.createLinearGradient(0, top, 0, top + depth);
  colors.forEach((color, index) => face.addColorStop(index, color));
  context.fillStyle = face;
  context.fillRect(x - 0.5, top, 1, depth);
}

function hasLamp(grid: Grid, x: number, y: number): boolean {
  const below = grid.at(x, y + 1);
  if (grid.at(x, y)?.terrain !== "wall" || !below || isSolid(below)) return false;
  return (x + Math.floor(grain(0, y, 7) * 4)) % 4 === 0;
}

function paintEdges(context: Context, grid: Grid, ground: Ground, x: number, y: number): void {
  const [left, top] = [x - 0.5, y - 0.5];
  const fall = (dx: number, dy: number) => drop(ground, grid.at(x + dx, y + dy));
  if (ground.terrain === "gap") {
    if (fall(0, -1) < 0) paintFace(context, x, top, 0.6, ["#22304e", "#22304e00"]);
    return;
  }
  const isWall = isSolid(ground);
  const isAboveGap = !isWall && grid.at(x, y + 1)?.terrain === "gap";
  const hasFace = fall(0, 1) > 0.5 && !isAboveGap;
  const depth = hasFace ? Math.min(0.32, 0.08 + fall(0, 1) * 0.08) : 0;
  if (hasFace) paintFace(context, x, top + 1 - depth, depth, ["#2b3856", "#111a2d"]);

  const rim = ground.terrain === "rift-wall" ? RIFT_LIGHT : isWall ? "#9fc0f5" : "#a8e4ff";
  const edge = (dx: number, dy: number, light: number, ...rect: Parameters<Context["rect"]>) => {
    const meters = fall(dx, dy);
    if (meters <= 0) return;
    const isBrink = !isWall && grid.at(x + dx, y + dy)?.terrain === "gap";
    context.fillStyle = isBrink ? "#ff5d6c99" : faded(rim, meters > 0.5 ? light : 0.14);
    context.fillRect(...rect);
  };
  edge(0, -1, 0.75, left, top, 1, 0.05);
  edge(-1, 0, 0.55, left, top, 0.05, 1 - depth);
  edge(1, 0, 0.3, left + 0.95, top, 0.05, 1 - depth);
  edge(0, 1, 0.45, left, top + 0.95 - depth, 1, 0.05);
  if (hasLamp(grid, x, y)) {
    context.fillStyle = "#d5f0ff";
    context.fillRect(left + 0.26, top + 0.8, 0.48, 0.07);
  }
}

function paintLights(context: Context, grid: Grid, ground: Ground, x: number, y: number): void {
  if (ground.terrain === "energy-well") glow(context, { x, y }, 2, WELL_LIGHT, 0.3);
  else if (ground.terrain === "rift-wall") glow(context, { x, y }, 2.2, RIFT_LIGHT, 0.26);
  else if (ground.terrain === "hazard") glow(context, { x, y }, 1.7, HAZARD_LIGHT, 0.16);
  else if (hasLamp(grid, x, y)) {
    glow(context, { x, y: y + 0.75 }, 1.7, LAMP_LIGHT, 0.24);
    glow(context, { x, y: y + 0.34 }, 0.55, LAMP_LIGHT, 0.6);
  }
}

/** Writes a platform's height once, at its north-west corner. */
function paintHeight(context: Context, grid: Grid, ground: Ground, x: number, y: number): void {
  if (ground.terrain !== "elevated-platform") return;
  const isLevelWith = (other: Ground | undefined) => other && drop(ground, other) === 0;
  if (isLevelWith(grid.at(x - 1, y)) || isLevelWith(grid.at(x, y - 1))) return;
  context.save();
  context.translate(x, y);
  context.scale(1 / 32, 1 / 32);
  context.font = `700 11px ${FONT}`;
  context.textAlign = "center";
  context.fillStyle = "#e2f3ff88";
  context.fillText(`${ground.elevationMeters ?? 0}m`, 0, 2, 28);
  context.restore();
}

/** The context's unit is the metre. */
export function paintTiles(context: Context, grid: Grid, bounds: Bounds): void {
  grid.each(bounds, (ground, x, y) => {
    context.save();
    paintSurface(context, grid, ground, x, y);
    context.restore();
    paintEdges(context, grid, ground, x, y);
    paintShadows(context, grid, ground, x, y);
    paintHeight(context, grid, ground, x, y);
  });
  grid.each(widened(bounds, REACH_TILES), (ground, x, y) =>
    paintLights(context, grid, ground, x, y),
  );
}
