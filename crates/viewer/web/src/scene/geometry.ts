// Distances and headings on the arena's plane: x runs right, y down, and 90° is +y.
import type { Point } from "../wire/world";

export const TURN = Math.PI * 2;

export const radians = (degrees: number) => (degrees * Math.PI) / 180;

export const distance = (a: Point, b: Point) => Math.hypot(b.x - a.x, b.y - a.y);

export const bearing = (from: Point, to: Point) =>
  (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;

/** The short way from one heading to another, from -180 to 180. */
export const turnBetween = (from: number, to: number) => ((((to - from) % 360) + 540) % 360) - 180;

export const clamp = (value: number, least: number, most: number) =>
  Math.max(least, Math.min(most, value));

export function ahead(from: Point, degrees: number, meters: number): Point {
  const angle = radians(degrees);
  return { x: from.x + Math.cos(angle) * meters, y: from.y + Math.sin(angle) * meters };
}

export function nearest<Thing extends { position: Point }>(things: Thing[], to: Point) {
  let best: Thing | undefined;
  for (const thing of things) {
    if (!best || distance(thing.position, to) < distance(best.position, to)) best = thing;
  }
  return best;
}
