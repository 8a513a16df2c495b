// What units can see: cones that walls cut, and the fog beyond one unit's.
import { radians, TURN } from "../scene/geometry";
import { isSolid, type Grid } from "../scene/grid";
import { unitIn, type Scene, type Unit } from "../scene/scene";
import type { Point } from "../wire/world";
import { createContext, faded, isInView, type Brush, type Context } from "./brush";

const RAY_SPACING = radians(3);
const REFINEMENTS = 4;
const DRONE_SIGHT_METERS = 6;

/** Cones other than the picked unit's fade out by here, or they would wash over the whole map. */
const BEAM_METERS = 8;
const MAX_BEAMS = 24;
const FOG_PIXEL = 3;

/** How far a ray gets before a solid tile, walking the grid one tile edge at a time. */
function reach(grid: Grid, from: Point, angle: number, range: number): number {
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  let [x, y] = [Math.round(from.x), Math.round(from.y)];
  const [stepX, stepY] = [dx < 0 ? -1 : 1, dy < 0 ? -1 : 1];
  let toX = dx === 0 ? Infinity : (x + stepX / 2 - from.x) / dx;
  let toY = dy === 0 ? Infinity : (y + stepY / 2 - from.y) / dy;
  for (;;) {
    const meters = Math.min(toX, toY);
    if (!(meters < range)) return range;
    if (toX < toY) {
      x += stepX;
      toX += Math.abs(1 / dx);
    } else {
      y += stepY;
      toY += Math.abs(1 / dy);
    }
    if (isSolid(grid.at(x, y)) || x < 0 || y < 0 || x >= grid.width || y >= grid.height) {
      return meters;
    }
  }
}

interface Cone {
  from: Point;
  heading: number;
  arc: number;
  range: number;
}

/** `bite` takes the outline that far into each wall, so that its face is lit too. */
function outline(grid: Grid, { from, heading, arc, range }: Cone, bite = 0): Path2D {
  const path = new Path2D();
  if (arc < TURN) path.moveTo(from.x, from.y);
  const cast = (angle: number) => ({ angle, meters: reach(grid, from, angle, range) });
  type Ray = ReturnType<typeof cast>;
  const add = ({ angle, meters }: Ray) => {
    const length = Math.min(range, meters + bite);
    path.lineTo(from.x + Math.cos(angle) * length, from.y + Math.sin(angle) * length);
  };
  // More rays go only where two neighbours disagree, which is at a wall's corner.
  const refine = (a: Ray, b: Ray, depth: number) => {
    if (depth === 0 || Math.abs(a.meters - b.meters) < 0.3) return;
    const middle = cast((a.angle + b.angle) / 2);
    refine(a, middle, depth - 1);
    add(middle);
    refine(middle, b, depth - 1);
  };
  const count = Math.max(1, Math.ceil(arc / RAY_SPACING));
  let last: Ray | undefined;
  for (let index = 0; index <= count; index++) {
    const ray = cast(heading + arc * (index / count - 0.5));
    if (last) refine(last, ray, REFINEMENTS);
    add((last = ray));
  }
  path.closePath();
  return path;
}

function coneOf(unit: Unit | undefined): Cone | undefined {
  if (!unit?.alive || !unit.visionArcDegrees || !unit.visionRangeMeters) return undefined;
  return {
    from: unit.position,
    heading: radians(unit.visionHeadingDegrees ?? unit.torsoFacingDegrees),
    arc: Math.min(TURN, radians(unit.visionArcDegrees)),
    range: unit.visionRangeMeters,
  };
}

export function drawCones(brush: Brush, scene: Scene, pickedId: string | undefined): void {
  const { context, scale } = brush;
  const near = scene.units.filter(
    (unit) => unit.alive && isInView(brush, unit.position, BEAM_METERS),
  );
  const picked = unitIn(scene, pickedId);
  for (const unit of new Set([...(near.length <= MAX_BEAMS ? near : []), picked])) {
    const cone = coneOf(unit);
    if (!unit || !cone) continue;
    const isWhole = unit === picked && scene.viewerId === undefined;
    const isScanning = (unit.scanSecondsRemaining ?? 0) > 0;
    if (!isWhole && !isScanning) cone.range = Math.min(cone.range, BEAM_METERS);
    const { color } = scene.sides.of(unit);
    const { x, y } = cone.from;
    const light = context.createRadialGradient(x, y, 0, x, y, Math.min(cone.range, BEAM_METERS));
    const floor = isWhole || isScanning ? 0.045 : 0;
    light.addColorStop(0, faded(color, 0.2));
    light.addColorStop(0.4, faded(color, 0.06 + floor / 2));
    light.addColorStop(1, faded(color, floor));
    const path = outline(scene.grid, cone);
    context.fillStyle = light;
    // Added like light, since two sides' colours laid over each other would make grey.
    context.globalCompositeOperation = "lighter";
    context.fill(path);
    context.globalCompositeOperation = "source-over";
    if (floor === 0) continue;
    context.strokeStyle = faded(color, 0.32);
    context.lineWidth = 1 / scale;
    context.stroke(path);
  }
}

/** Dims what the viewer only remembers. It is drawn small, which softens its edge for nothing. */
export class FogLayer {
  private readonly context: Context = createContext(1, 1);

  draw({ context: board, view, scale }: Brush, scene: Scene): void {
    const { context } = this;
    const [across, down] = [view.right - view.left, view.bottom - view.top];
    const width = (context.canvas.width = Math.ceil((across * scale) / FOG_PIXEL));
    const height = (context.canvas.height = Math.ceil((down * scale) / FOG_PIXEL));
    context.fillStyle = "#050a1688";
    context.fillRect(0, 0, width, height);
    context.scale(width / across, height / down);
    context.translate(-view.left, -view.top);
    context.globalCompositeOperation = "destination-out";
    context.fillStyle = "#000";

    const own = coneOf(unitIn(scene, scene.viewerId));
    const around = (from: Point, range: number) => ({ from, heading: 0, arc: TURN, range });
    const cones = scene.drones
      .filter((drone) => drone.ownerId === scene.viewerId)
      .map((drone) => around(drone.position, DRONE_SIGHT_METERS));
    if (own) cones.push(own, around(own.from, 0.8));
    for (const cone of cones) context.fill(outline(scene.grid, cone, 0.6));
    board.drawImage(context.canvas, view.left, view.top, across, down);
  }
}
