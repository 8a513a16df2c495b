// One moment of a match in the form that is drawn, whether it came from a spectator's stream, a
// player's frame or a replay.
import type { MatchEvent } from "../wire/event";
import type * as wire from "../wire/world";
import type { Grid } from "./grid";
import { Sides } from "./sides";
import type { SignalMark } from "./signal-marks";

type Outward = "id" | "gaii" | "alive" | "position" | "torsoFacingDegrees" | "bodyRadiusMeters";

/** Under fog, most of what there is to know of another unit is missing. */
export type Unit = Pick<wire.UnitView, Outward> & Partial<wire.UnitView> & { shielded?: boolean };

export interface Scene {
  tick: number;
  grid: Grid;
  sides: Sides;
  stats: wire.AgentStats;
  params: wire.ModeParams;
  units: Unit[];
  corpses: wire.Corpse[];
  shots: wire.Shot[];
  drones: wire.Drone[];
  objects: wire.ArenaObject[];
  zones: wire.Zone[];
  ownedTiles: Map<string, [number, number][]>;
  /** The unit whose fog this is. */
  viewerId?: string;
  /** The places that signals to that unit have pointed to. */
  signalMarks?: SignalMark[];
}

/** What the board draws from. */
export interface SceneSource {
  /** Moves on by that much real time, and returns the scene and the events that were passed. */
  advance(seconds: number): { scene: Scene; events: MatchEvent[] } | undefined;
}

export const DEFAULT_STATS: wire.AgentStats = {
  bodyRadiusMeters: 0.4,
  maxEnergy: 100,
  maxSpeedMetersPerSecond: 5,
  motorCriticalHeat: 60,
  aimCriticalHeat: 60,
  projectMaxEnergy: 20,
  projectCooldownSeconds: 0.25,
  projectOverheatThreshold: 40,
  maxDrones: 2,
};

export function sidesIn(params: wire.ModeParams): Sides {
  return new Sides(Object.keys(params.teamScores ?? {}));
}

export function sceneOfWorld(
  world: Omit<wire.World, "state">,
  tick: number,
  grid: Grid,
  stats: wire.AgentStats,
): Scene {
  return {
    tick,
    grid,
    stats,
    sides: sidesIn(world.modeParams),
    params: world.modeParams,
    units: world.units,
    corpses: world.corpses,
    shots: world.projectiles,
    drones: world.drones,
    objects: world.objects,
    zones: world.zones,
    ownedTiles: new Map(Object.entries(world.ownedTiles ?? {})) as Scene["ownedTiles"],
  };
}

export function unitIn(scene: Scene | undefined, id: string | undefined): Unit | undefined {
  return scene?.units.find((unit) => unit.id === id);
}

/** The arena's stats, with what the unit's team and class change. */
export function statsOf({ stats }: Scene, unit: Unit | undefined): wire.AgentStats {
  return unit?.ownStats ? { ...stats, ...unit.ownStats } : stats;
}
