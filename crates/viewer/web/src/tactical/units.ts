// Draws the units: legs, torso, shield and state, and the plate over each.
import { ahead, clamp, radians, TURN } from "../scene/geometry";
import { statsOf, type Scene, type Unit } from "../scene/scene";
import type { SideStyle } from "../scene/sides";
import { TICKS_PER_SECOND } from "../wire/world";
import * as paint from "./brush";
import { faded, INK, type Brush, type Context } from "./brush";

/** Shapes that face +x, in body radii. */
const HIPS = "M-.55-.7H.45L1.22 0 .45 .7H-.55Z";
const FOOT = "M-.72-.22H.55L.85-.1V.1L.55 .22H-.72Z";
const TOE = "M.84-.26 1.22 0 .84 .26Z";
const BARREL = "M.3-.15H1.25V-.2H1.62V.2H1.25V.15H.3Z";
const TORSO = "M-.66-.42-.36-.8H.16L.34-.5 .74-.26V.26L.34 .5 .16 .8H-.36L-.66 .42Z";
const SHADED_HALF = "M-.66 .42-.36 .8H.16L.34 .5H-.66ZM-.66-.42-.36-.8H.16L.34-.5H-.66Z";

const SHIELD_LIGHT = "#9be8ff";
const STUN_LIGHT = "#ffe66b";
const HEAT_LIGHT = "#ff4d3d";
const RECOVERY_LIGHT = "#35f0b0";

/** With a radius under this many pixels a unit is only its emblem and its aim. */
const LEAST_DETAILED_PIXELS = 4;
const MAX_NAMES = 40;
const MAX_NAME_LENGTH = 18;

const namePixels = (scale: number) => clamp(scale * 0.38, 10, 15);

/** A little over life size, so that the torso and the legs can both be read. */
function drawnRadius(unit: Unit, scale: number): number {
  const perspective = clamp(1 + unit.position.z * (unit.position.z < 0 ? 0.35 : 0.03), 0.2, 1.3);
  return Math.max(unit.bodyRadiusMeters * 1.2, 7 / scale) * perspective;
}

function shape(context: Context, svg: string, fill: string, edge = INK): void {
  const path = paint.pathOf(svg);
  context.fillStyle = fill;
  context.fill(path);
  context.strokeStyle = edge;
  context.stroke(path);
}

function drawLegs(context: Context, unit: Unit, tick: number): void {
  const speed = Math.hypot(unit.velocity?.x ?? 0, unit.velocity?.y ?? 0);
  const stride = Math.sin((tick / TICKS_PER_SECOND) * 15) * Math.min(1, speed / 3) * 0.32;
  context.save();
  context.rotate(radians(unit.movementFacingDegrees ?? unit.torsoFacingDegrees));
  shape(context, HIPS, "#39465f");
  shape(context, TOE, "#e6eefc", "#0000");
  for (const side of [-1, 1]) {
    context.save();
    context.translate(stride * side, side * 0.8);
    shape(context, FOOT, "#8797b5");
    context.restore();
  }
  context.restore();
}

function drawBody(
  { context }: Brush,
  unit: Unit,
  sideStyle: SideStyle,
  radius: number,
  tick: number,
) {
  const { x, y } = unit.position;
  paint.disc(context, x + radius * 0.25, y + radius * 0.35, radius * 1.1, "#00000066");
  paint.glow(context, unit.position, radius * 3.4, sideStyle.color, 0.4);
  context.save();
  context.translate(x, y);
  context.scale(radius, radius);
  context.lineWidth = 0.1;
  context.lineJoin = "round";
  drawLegs(context, unit, tick);
  context.rotate(radians(unit.torsoFacingDegrees));
  shape(context, BARREL, unit.overheated ? HEAT_LIGHT : "#d5dff0");
  shape(context, TORSO, sideStyle.color);
  shape(context, SHADED_HALF, "#00000048", "#0000");
  context.restore();
  paint.emblem(context, sideStyle.emblem, unit.position, radius * 0.38, INK);
}

function drawState({ context, seconds }: Brush, unit: Unit, radius: number, scene: Scene): void {
  const at = unit.position;
  const heat =
    (unit.projectHeat ?? 0) / (statsOf(scene, unit).projectOverheatThreshold || Infinity);
  if (heat > 0.2) {
    const muzzle = ahead(at, unit.torsoFacingDegrees, radius * 1.45);
    paint.glow(context, muzzle, radius * 1.3, HEAT_LIGHT, heat);
  }
  if (unit.shielded ?? (unit.shieldEnergy ?? 0) > 0) {
    paint.disc(context, at.x, at.y, radius * 1.75, faded(SHIELD_LIGHT, 0.14));
    paint.ring(context, at, radius * 1.68, faded(SHIELD_LIGHT, 0.25), radius * 0.3);
    paint.ring(context, at, radius * 1.8, faded(SHIELD_LIGHT, 0.85), radius * 0.08);
  }
  if (unit.recovering) {
    const phase = seconds % 1;
    paint.ring(
      context,
      at,
      radius * (2.4 - phase * 1.2),
      faded(RECOVERY_LIGHT, phase),
      radius * 0.1,
    );
  }
  const fullStun = unit.fullStunExecutesRemaining ?? 0;
  const sparks = Math.min(6, Math.max(fullStun, unit.stunExecutesRemaining ?? 0));
  for (let spark = 0; spark < sparks; spark++) {
    const place = ahead(at, seconds * 300 + (spark * 360) / sparks, radius * 1.45);
    paint.glow(context, place, radius * 0.6, STUN_LIGHT, 0.6);
    paint.disc(context, place.x, place.y, radius * (fullStun ? 0.2 : 0.12), STUN_LIGHT);
  }
}

function drawBrackets({ context, scale, seconds }: Brush, unit: Unit, radius: number): void {
  for (let corner = 0; corner < 4; corner++) {
    const start = seconds * 0.8 + (corner * TURN) / 4;
    context.beginPath();
    context.arc(unit.position.x, unit.position.y, radius * 2.05, start, start + 0.7);
    paint.strokePath(context, "#ffffffc0", 1.5 / scale);
  }
}

function drawPlate(brush: Brush, unit: Unit, scene: Scene, hasName: boolean): void {
  const { context, scale } = brush;
  const pixel = 1 / scale;
  const radius = drawnRadius(unit, scale);
  const { color } = scene.sides.of(unit);
  const width = clamp(radius * 2.6, 20 * pixel, 60 * pixel);
  const [left, top] = [unit.position.x - width / 2, unit.position.y - radius * 1.9 - 6 * pixel];
  const bar = (y: number, height: number, share: number, fill: string) => {
    context.fillStyle = faded(INK, 0.85);
    context.fillRect(left - pixel, y - pixel, width + 2 * pixel, (height + 2) * pixel);
    context.fillStyle = fill;
    context.fillRect(left, y, width * clamp(share, 0, 1), height * pixel);
  };
  const { maxEnergy, projectOverheatThreshold } = statsOf(scene, unit);
  if (unit.energyReserve !== undefined) bar(top, 3, unit.energyReserve / maxEnergy, color);
  if (unit.projectHeat && projectOverheatThreshold) {
    const share = unit.projectHeat / projectOverheatThreshold;
    bar(top + 4 * pixel, 1.5, share, unit.overheated ? HEAT_LIGHT : "#ffd9a8");
  }
  if (!hasName) return;
  const at = { x: unit.position.x, y: top - 8 * pixel };
  paint.label(brush, paint.shortened(unit.gaii, MAX_NAME_LENGTH), at, "#eaf1ff", namePixels(scale));
}

/** Those of the units whose names would not lie over an earlier one's. */
function apart(units: Unit[], scale: number): Set<Unit> {
  const line = namePixels(scale) / scale;
  const halfWidth = (unit: Unit) => Math.min(unit.gaii.length, MAX_NAME_LENGTH) * line * 0.3;
  const overlap = (a: Unit, b: Unit) =>
    Math.abs(a.position.y - b.position.y) < line &&
    Math.abs(a.position.x - b.position.x) < halfWidth(a) + halfWidth(b);
  const kept: Unit[] = [];
  for (const unit of units) if (!kept.some((other) => overlap(unit, other))) kept.push(unit);
  return new Set(kept);
}

export function drawUnits(brush: Brush, scene: Scene, pickedId: string | undefined): void {
  const { context, scale } = brush;
  const units = scene.units.filter((unit) => unit.alive && paint.isInView(brush, unit.position, 4));
  const isCrowded = units.length > MAX_NAMES;
  const isDetailed = (unit: Unit) =>
    unit.bodyRadiusMeters * scale >= LEAST_DETAILED_PIXELS * (isCrowded ? 1.5 : 0.75);

  for (const unit of units) {
    const sideStyle = scene.sides.of(unit);
    const radius = drawnRadius(unit, scale);
    if (isDetailed(unit)) {
      drawBody(brush, unit, sideStyle, radius, scene.tick);
      drawState(brush, unit, radius, scene);
    } else {
      const aim = ahead(unit.position, unit.torsoFacingDegrees, 7 / scale);
      paint.line(context, unit.position, aim, "#eaf1ff", 1 / scale);
      paint.emblem(context, sideStyle.emblem, unit.position, 4 / scale, sideStyle.color);
    }
    if (unit.id === pickedId) drawBrackets(brush, unit, radius);
  }
  const picked = units.filter((unit) => unit.id === pickedId);
  const named = apart([...picked, ...(!isCrowded && scale >= 13 ? units : [])], scale);
  for (const unit of units) {
    if (named.has(unit) || isDetailed(unit)) drawPlate(brush, unit, scene, named.has(unit));
  }
}
