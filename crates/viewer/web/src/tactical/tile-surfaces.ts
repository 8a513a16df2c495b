// The top of each kind of tile, drawn in the unit square.
import { TURN } from "../scene/geometry";
import { isSolid, type Grid } from "../scene/grid";
import type { Ground } from "../wire/world";
import { disc, faded, line, ring, strokePath, type Context } from "./brush";

type Rgb = [number, number, number];

export const WELL_LIGHT = "#35f0b0";
export const HAZARD_LIGHT = "#ffb020";
export const RIFT_LIGHT = "#d24dff";

/** The same number from 0 to 1 for the same tile, so that wear does not shift between pictures. */
export function grain(x: number, y: number, salt = 0): number {
  let bits =
    Math.imul(x + 1, 374761393) ^ Math.imul(y + 1, 668265263) ^ Math.imul(salt, 1442695041);
  bits = Math.imul(bits ^ (bits >>> 13), 1274126177);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** A tile's one colour from afar. Higher floors are lighter. */
export function baseColor({ terrain, elevationMeters = 0 }: Ground): Rgb {
  const lift = 1 - Math.exp(-elevationMeters / 3.2);
  const raised = ([r, g, b]: Rgb): Rgb => [r + 62 * lift, g + 88 * lift, b + 96 * lift];
  switch (terrain) {
    case "wall":
      return [62, 78, 112];
    case "rift-wall":
      return [50, 20, 78];
    case "gap":
      return [2, 3, 8];
    case "slick":
      return raised([36, 78, 108]);
    case "rubble":
      return raised([44, 42, 46]);
    case "energy-well":
      return raised([18, 62, 60]);
    case "hazard":
      return raised([70, 46, 20]);
    default:
      return raised([27, 38, 59]);
  }
}

function shade([r, g, b]: Rgb, by: number): string {
  return `rgb(${Math.round(r * by)} ${Math.round(g * by)} ${Math.round(b * by)})`;
}

function box(context: Context, fill: string, x: number, y: number, width: number, height: number) {
  context.fillStyle = fill;
  context.fillRect(x, y, width, height);
}

function plate(context: Context, x: number, y: number): void {
  box(context, "#0000004a", 0, 0.97, 1, 0.03);
  box(context, "#0000004a", 0.97, 0, 0.03, 1);
  box(context, "#9cc4ff12", 0, 0, 0.97, 0.03);
  box(context, "#9cc4ff0c", 0, 0, 0.03, 0.97);
  const wear = grain(x, y, 1);
  if (wear < 0.035) {
    for (let slat = 0; slat < 4; slat++)
      box(context, "#00000048", 0.25, 0.25 + slat * 0.14, 0.5, 0.06);
  } else if (wear < 0.12) {
    for (const u of [0.16, 0.82])
      for (const v of [0.16, 0.82]) disc(context, u, v, 0.03, "#9cc4ff20");
  }
}

function ramp(context: Context, grid: Grid, x: number, y: number): void {
  const own = grid.at(x, y)?.elevationMeters ?? 0;
  const rise = (dx: number, dy: number) => {
    const ground = grid.at(x + dx, y + dy);
    const step = (ground?.elevationMeters ?? 0) - own;
    return ground && !isSolid(ground) && Math.abs(step) <= 0.5 ? step : 0;
  };
  const [east, south] = [rise(1, 0) - rise(-1, 0), rise(0, 1) - rise(0, -1)];
  context.translate(0.5, 0.5);
  context.rotate(Math.abs(south) > Math.abs(east) ? Math.atan2(south, 0) : Math.atan2(0, east));
  context.beginPath();
  for (const u of [-0.24, 0.04]) {
    context.moveTo(u, -0.24);
    context.lineTo(u + 0.2, 0);
    context.lineTo(u, 0.24);
  }
  strokePath(context, "#cfe8ff70", 0.06);
}

function slick(context: Context, x: number, y: number): void {
  box(context, "#bfe9ff10", 0, 0, 1, 0.03);
  box(context, "#bfe9ff10", 0, 0, 0.03, 1);
  const u = 0.1 + grain(x, y, 2) * 0.3;
  line(context, { x: u, y: 0.72 }, { x: u + 0.4, y: 0.24 }, "#d8f4ff38", 0.06);
  line(context, { x: u + 0.24, y: 0.7 }, { x: u + 0.46, y: 0.44 }, "#d8f4ff24", 0.035);
}

function rubble(context: Context, x: number, y: number): void {
  for (let stone = 0; stone < 7; stone++) {
    const [u, v] = [0.15 + grain(x, y, stone + 10) * 0.68, 0.15 + grain(x, y, stone + 20) * 0.68];
    const size = 0.06 + grain(x, y, stone + 30) * 0.09;
    disc(context, u + 0.025, v + 0.04, size, "#00000060");
    context.beginPath();
    for (let corner = 0; corner < 5; corner++) {
      const angle = ((corner + grain(x, y, stone + corner + 40) * 0.7) / 5) * TURN;
      context.lineTo(u + Math.cos(angle) * size * 1.15, v + Math.sin(angle) * size * 1.15);
    }
    context.fillStyle = shade([104, 98, 96], 0.65 + grain(x, y, stone + 50) * 0.5);
    context.fill();
  }
}

function well(context: Context): void {
  disc(context, 0.5, 0.5, 0.42, "#04201c");
  ring(context, { x: 0.5, y: 0.5 }, 0.38, WELL_LIGHT, 0.05);
  box(context, "#c8ffec", 0.44, 0.28, 0.12, 0.44);
  box(context, "#c8ffec", 0.28, 0.44, 0.44, 0.12);
}

function hazard(context: Context): void {
  box(context, "#1a1208", 0, 0, 1, 1);
  context.beginPath();
  context.rect(0.04, 0.04, 0.92, 0.92);
  context.clip();
  for (let u = -0.5; u <= 1.5; u += 0.5) {
    line(context, { x: u - 0.6, y: 1.1 }, { x: u + 0.6, y: -0.1 }, faded(HAZARD_LIGHT, 0.5), 0.15);
  }
}

function rift(context: Context, x: number, y: number): void {
  context.beginPath();
  for (let joint = 0; joint <= 4; joint++) {
    const stray = joint % 4 === 0 ? 0 : grain(x, y, joint + 60) - 0.5;
    context.lineTo(0.5 + stray * 0.6, joint / 4);
  }
  strokePath(context, faded(RIFT_LIGHT, 0.6), 0.18);
  strokePath(context, "#fbe6ff", 0.045);
}

function wall(context: Context, x: number, y: number): void {
  box(context, "#0a112226", 0.17, 0.17, 0.66, 0.66);
  if (grain(x, y, 3) < 0.25) box(context, "#a9c8ff24", 0.3, 0.36, 0.4, 0.06);
}

/** Expects to be wrapped in `save` and `restore`. */
export function paintSurface(context: Context, grid: Grid, ground: Ground, x: number, y: number) {
  context.translate(x - 0.5, y - 0.5);
  const isPlain = isSolid(ground) || ground.terrain === "slick";
  const patch = grain(x >> 1, y >> 1, 4) * 0.1 + grain(x, y) * 0.08;
  box(context, shade(baseColor(ground), isPlain ? 1 : 0.92 + patch), 0, 0, 1, 1);
  switch (ground.terrain) {
    case "wall":
      wall(context, x, y);
      break;
    case "rift-wall":
      rift(context, x, y);
      break;
    case "gap":
      disc(context, 0.1 + grain(x, y, 5) * 0.8, 0.1 + grain(x, y, 6) * 0.8, 0.02, "#7f9cff70");
      break;
    case "ramp":
      ramp(context, grid, x, y);
      break;
    case "slick":
      slick(context, x, y);
      break;
    case "rubble":
      rubble(context, x, y);
      break;
    case "energy-well":
      well(context);
      break;
    case "hazard":
      hazard(context);
      break;
    default:
      plate(context, x, y);
      break;
  }
}
