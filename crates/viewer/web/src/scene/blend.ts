// The scene between two steps.
import { TICKS_PER_SECOND, type Position, type Shot } from "../wire/world";
import { distance, turnBetween } from "./geometry";
import type { Scene, Unit } from "./scene";

/** Nothing drives faster, so a body that seems to has respawned, and must not slide there. */
const TOP_SPEED_METERS_PER_SECOND = 61;

const mix = (a: number, b: number, share: number) => a + (b - a) * share;

function mixPositions(a: Position, b: Position, share: number): Position {
  return { x: mix(a.x, b.x, share), y: mix(a.y, b.y, share), z: mix(a.z, b.z, share) };
}

function mixHeadings(a: number, b: number | undefined, share: number): number {
  return a + turnBetween(a, b ?? a) * share;
}

function turned(unit: Unit, next: Unit, share: number): Unit {
  const torsoFacingDegrees = mixHeadings(unit.torsoFacingDegrees, next.torsoFacingDegrees, share);
  const result = { ...unit, torsoFacingDegrees };
  for (const key of ["movementFacingDegrees", "visionHeadingDegrees"] as const) {
    const heading = unit[key];
    if (heading !== undefined) result[key] = mixHeadings(heading, next[key], share);
  }
  return result;
}

export function blend(from: Scene, to: Scene | undefined, tick: number): Scene {
  if (!to || tick <= from.tick || to.tick <= from.tick) return from;
  const share = (tick - from.tick) / (to.tick - from.tick);
  const seconds = (to.tick - from.tick) / TICKS_PER_SECOND;

  function moved<Body extends { id: string; position: Position }>(
    bodies: Body[],
    later: Body[],
    finish?: (body: Body, next: Body, share: number) => Body,
  ): Body[] {
    const byId = new Map(later.map((body) => [body.id, body]));
    return bodies.map((body) => {
      const next = byId.get(body.id);
      if (!next || distance(body.position, next.position) > TOP_SPEED_METERS_PER_SECOND * seconds) {
        return body;
      }
      const placed = { ...body, position: mixPositions(body.position, next.position, share) };
      return finish ? finish(placed, next, share) : placed;
    });
  }

  const lasting = new Set(to.shots.map((shot) => shot.id));
  function flown(shot: Shot): Shot {
    // Where a shot ended is not told, so one that is about to end flies on only a little.
    const time = share * (lasting.has(shot.id) ? seconds : Math.min(seconds, 0.05) / 2);
    const { position, velocity } = shot;
    const [x, y] = [position.x + velocity.x * time, position.y + velocity.y * time];
    return { ...shot, position: { x, y, z: position.z } };
  }

  const [ring, laterRing] = [from.params.ring, to.params.ring];
  const radiusMeters = mix(ring?.radiusMeters ?? 0, laterRing?.radiusMeters ?? 0, share);

  return {
    ...from,
    tick,
    params: ring && laterRing ? { ...from.params, ring: { ...ring, radiusMeters } } : from.params,
    units: moved(from.units, to.units, turned),
    corpses: moved(from.corpses, to.corpses),
    drones: moved(from.drones, to.drones),
    objects: moved(from.objects, to.objects),
    shots: from.shots.map(flown),
  };
}
