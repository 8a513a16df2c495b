// How high each tile stands, by the rule that the stage's camera collides with.
import type { Vector3 } from "three";
import { isSolid, type Grid } from "../../scene/grid";

export const WALL_METERS = 2.5;
/** How far down the sides of a gap are drawn. */
export const ABYSS_METERS = -5;

function floorAt(grid: Grid, x: number, y: number): number {
  const ground = grid.at(x, y);
  if (!ground || isSolid(ground) || ground.terrain === "gap") return ABYSS_METERS;
  return ground.elevationMeters ?? 0;
}

export function topAt(grid: Grid, x: number, y: number): number {
  if (!isSolid(grid.at(x, y))) return floorAt(grid, x, y);
  let highest = 0;
  for (let dy = -1; dy <= 1; dy++) {
    for (let dx = -1; dx <= 1; dx++) highest = Math.max(highest, floorAt(grid, x + dx, y + dy));
  }
  return highest + WALL_METERS;
}

/** Whether no tile stands in the way, sampled finely enough for a name tag. */
export function isInSight(grid: Grid, from: Vector3, to: Vector3): boolean {
  const samples = Math.ceil(from.distanceTo(to) * 4);
  const at = from.clone();
  for (let sample = 1; sample < samples; sample++) {
    at.lerpVectors(from, to, sample / samples);
    if (at.y < topAt(grid, Math.round(at.x), Math.round(at.z))) return false;
  }
  return true;
}
