// The faces of one tile. A ramp is a flat step, because that is what the units stand on.
import { Color } from "three";
import { isSolid, type Grid } from "../../scene/grid";
import { grain, HAZARD_LIGHT, WELL_LIGHT } from "../../tactical/tile-surfaces";
import type { Ground, Terrain } from "../../wire/world";
import type { V3 } from "../stream";
import { ABYSS_METERS, topAt, WALL_METERS } from "./heights";
import type { Corner, Quads } from "./quads";
import type { Surface } from "./surfaces";

type Pair = [number, number];

interface Tile {
  grid: Grid;
  ground: Ground;
  x: number;
  y: number;
  top: number;
}

const TOPS: Partial<Record<Terrain, Surface>> = {
  wall: "roof",
  "rift-wall": "rift",
  ramp: "ramp",
  slick: "slick",
  rubble: "rubble",
  "energy-well": "well",
  hazard: "hazard",
};

const AURAS: Partial<Record<Terrain, { color: Color; meters: number }>> = {
  "energy-well": { color: new Color(WELL_LIGHT).multiplyScalar(0.055), meters: 1.1 },
  hazard: { color: new Color(HAZARD_LIGHT).multiplyScalar(0.06), meters: 0.3 },
};

const GAP_EDGE = new Color("#ff5d5d");
const LEDGE_EDGE = new Color("#7fc4ee");
const SIDES: Pair[] = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
/** Anticlockwise, seen from above. */
const CORNERS: Pair[] = [
  [-1, 1],
  [1, 1],
  [1, -1],
  [-1, -1],
];

export function addTile(quads: Quads, grid: Grid, ground: Ground, x: number, y: number): void {
  if (ground.terrain === "gap") return;
  const tile = { grid, ground, x, y, top: topAt(grid, x, y) };
  addTop(quads, tile);
  for (const side of SIDES) addSide(quads, tile, side);
  if (ground.terrain === "rubble") addStones(quads, tile);
}

function addTop(quads: Quads, tile: Tile): void {
  const { grid, ground, x, y, top } = tile;
  const surface = TOPS[ground.terrain] ?? (grain(x, y, 1) < 0.05 ? "grating" : "floor");
  const lift = isSolid(ground) ? 1 : 2 - Math.exp(-top / 2.5);
  const shade = lift * (0.82 + grain(x >> 1, y >> 1, 4) * 0.2 + grain(x, y) * 0.14);
  const [ux, uy] = surface === "ramp" ? uphill(tile) : [1, 0];
  const isHigher = (dx: number, dy: number) => Number(topAt(grid, x + dx, y + dy) > top + 0.1);
  const corners = CORNERS.map(([dx, dy]): Corner => {
    const hemmedIn = isHigher(dx, 0) + isHigher(0, dy) + isHigher(dx, dy);
    return {
      at: [x + dx / 2, top, y + dy / 2],
      uv: [(1 + dx * ux + dy * uy) / 2, (1 + dx * uy - dy * ux) / 2],
      color: shade * (1 - 0.22 * hemmedIn),
    };
  });
  quads.add(surface, corners);
}

function uphill({ grid, x, y, top }: Tile): Pair {
  const step = (dx: number, dy: number) => {
    const rise = topAt(grid, x + dx, y + dy) - top;
    return Math.abs(rise) <= 0.5 ? rise : 0;
  };
  const slope = ([dx, dy]: Pair) => step(dx, dy) - step(-dx, -dy);
  return SIDES.reduce((best, side) => (slope(side) > slope(best) ? side : best));
}

function addSide(quads: Quads, { grid, ground, x, y, top }: Tile, [dx, dy]: Pair): void {
  /** `along` runs from -1 to 1, left to right as seen from outside. */
  const point = (along: number, height: number, inset = 0): V3 => [
    x + dx * (0.5 - inset) + (dy * along) / 2,
    height,
    y + dy * (0.5 - inset) - (dx * along) / 2,
  ];
  const band = (surface: Surface, heights: Pair, colors: Corner["color"][], tall: number) => {
    const corner = (along: number, end: 0 | 1): Corner => ({
      at: point(along, heights[end]),
      uv: [(along + 1) / 2, 1 - (top - heights[end]) / tall],
      color: colors[end] ?? 1,
    });
    quads.add(surface, [corner(-1, 0), corner(1, 0), corner(1, 1), corner(-1, 1)]);
  };

  const aura = AURAS[ground.terrain];
  if (aura && grid.at(x + dx, y + dy)?.terrain !== ground.terrain) {
    band("aura", [top, top + aura.meters], [aura.color, 0], 1);
  }
  const foot = topAt(grid, x + dx, y + dy);
  if (foot >= top) return;
  let bare = top;
  if (isSolid(ground)) {
    bare = Math.max(foot, top - WALL_METERS);
    const panel = (dx === 0 ? x : y) % 4 === 0 ? "pillar" : "wall";
    const shade = 0.9 + grain(x, y, 3) * 0.2;
    band(ground.terrain === "wall" ? panel : "rift", [bare, top], [0.6, shade], WALL_METERS);
  } else if (top - foot > 0.5) {
    const color = foot === ABYSS_METERS ? GAP_EDGE : LEDGE_EDGE;
    const strip = [point(-1, top), point(1, top), point(1, top, 0.04), point(-1, top, 0.04)];
    quads.add(
      "trim",
      strip.map((at) => ({ at, color })),
    );
    band("trim", [top - 0.03, top], [color, color], 1);
  }
  if (foot === ABYSS_METERS) {
    const dusk = Math.min(bare, 0) - 1.2;
    band("ledge", [dusk, bare], [0.12, 0.9], 1);
    band("ledge", [foot, dusk], [0, 0.12], 1);
  } else if (foot < bare) {
    band("ledge", [foot, bare], [0.65, 1], 1);
  }
}

/** They are low, since feet pass through them. */
function addStones(quads: Quads, { x, y, top }: Tile): void {
  for (let stone = 0; stone < 5; stone++) {
    const random = (salt: number) => grain(x, y, stone * 16 + salt);
    const [centreX, centreY] = [x + (random(1) - 0.5) * 0.76, y + (random(2) - 0.5) * 0.76];
    const size = 0.07 + random(3) * 0.11;
    const corner = (index: number, isTop: boolean): Corner => {
      const angle = -((index % 4) + random(4)) * (Math.PI / 2);
      const out = size * (isTop ? 0.55 : 1) * (0.75 + random(5 + (index % 4)) * 0.5);
      const [across, down] = [Math.cos(angle) * out, Math.sin(angle) * out];
      const height = isTop ? size * 0.6 + across * 0.4 : 0;
      return {
        at: [centreX + across, top + height, centreY + down],
        uv: [0.5 + across, 0.5 + down],
        color: isTop ? 1.4 + random(9) : 0.8,
      };
    };
    const sides = [0, 1, 2, 3];
    quads.add(
      "rubble",
      sides.map((side) => corner(side, true)),
    );
    for (const side of sides) {
      const next = side + 1;
      quads.add("rubble", [
        corner(side, false),
        corner(next, false),
        corner(next, true),
        corner(side, true),
      ]);
    }
  }
}
