// The map, the things on it and the spectator's view of them, as the server sends them.
import type { Optional, Schemas } from "./schemas";

export const TICKS_PER_SECOND = 60;
export const TICKS_PER_STEP = 3;

export type Point = Schemas["Point"];
export type Position = Schemas["Position"];
export type Phase = Schemas["Phase"];
export type Clock = Schemas["Clock"];
export type State = Schemas["State"];
export type Terrain = Schemas["Terrain"];
export type Ground = Schemas["Ground"];
export type MapView = Schemas["MapView"];
export type Zone = Schemas["Zone"];
export type Ring = Schemas["Ring"];
export type Corpse = Schemas["Corpse"];
export type Drone = Schemas["Drone"];
export type ArenaObject = Schemas["ArenaObject"];
export type ModeParams = Schemas["ModeParams"];
export type SelfView = Schemas["SelfView"];
export type UnitView = Schemas["UnitView"];
export type World = Schemas["WorldView"];

/** A player's frame gives neither a shot's damage nor, unless it is their own, its owner. */
export type Shot = Optional<Schemas["ProjectileView"], "ownerId" | "damage">;

/** The `agentStats` that the app reads. */
export type AgentStats = Pick<
  Schemas["AgentStats"],
  | "bodyRadiusMeters"
  | "maxEnergy"
  | "maxSpeedMetersPerSecond"
  | "motorCriticalHeat"
  | "aimCriticalHeat"
  | "projectMaxEnergy"
  | "projectCooldownSeconds"
  | "projectOverheatThreshold"
  | "maxDrones"
>;
