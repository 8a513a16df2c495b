// The map, the things on it and the spectator's view of them, as the server sends them.

export interface Point {
  x: number;
  y: number;
}

export interface Position extends Point {
  z: number;
}

export const TICKS_PER_SECOND = 60;
export const TICKS_PER_STEP = 3;

export type Phase = "lobby" | "live" | "paused" | "ended";
export type Clock = "realtime" | "lockstep" | "manual";

export interface State {
  phase: Phase;
  generation: number;
  sessionId: string;
  tick: number;
  turn?: number;
  awaitingYou?: boolean;
}

export type Terrain =
  | "floor"
  | "wall"
  | "rift-wall"
  | "gap"
  | "elevated-platform"
  | "ramp"
  | "slick"
  | "rubble"
  | "energy-well"
  | "hazard";

export interface Ground {
  terrain: Terrain;
  elevationMeters?: number;
}

export interface MapView {
  width: number;
  height: number;
  rows: string[];
  legend: Record<string, Ground>;
}

export interface Zone {
  id: string;
  kind: "marker" | "control" | "depot" | "checkpoint" | "goal";
  position: Position;
  radiusMeters: number;
  team?: string;
  order?: number;
  holder?: string;
  contested?: boolean;
}

export interface Corpse {
  id: string;
  team?: string;
  position: Position;
  bodyRadiusMeters: number;
}

export interface Drone {
  id: string;
  ownerId: string;
  position: Position;
}

export interface ArenaObject {
  id: string;
  kind: "crate" | "tow-target" | "energy-cell" | "ball";
  position: Position;
  radiusMeters: number;
  towable: boolean;
  energy?: number;
}

export interface Shot {
  id: string;
  ownerId?: string;
  position: Position;
  velocity: Point;
  damage?: number;
}

export interface ModeParams {
  mode: string;
  timeRemainingSeconds: number;
  aliveCount: number;
  scores: Record<string, number>;
  objectives: Zone[];
  teamScores?: Record<string, number>;
  teamProgress?: Record<string, number>;
  teamTileCounts?: Record<string, number>;
  targetSeconds?: number;
  targetScore?: number;
  scenario?: {
    stage: number;
    stageCount: number;
    name: string;
    briefing: string;
    objective: string;
  };
}

/** The `agentStats` that the app reads. */
export interface AgentStats {
  bodyRadiusMeters: number;
  maxEnergy: number;
  maxSpeedMetersPerSecond: number;
  motorCriticalHeat: number;
  aimCriticalHeat: number;
  projectMaxEnergy: number;
  projectCooldownSeconds: number;
  projectOverheatThreshold: number;
  maxDrones: number;
}

/** What a unit knows of itself. */
export interface SelfView {
  id: string;
  gaii: string;
  team?: string;
  alive: boolean;
  position: Position;
  velocity: Point;
  movementFacingDegrees: number;
  torsoFacingDegrees: number;
  visionArcDegrees: number;
  visionRangeMeters: number;
  scanSecondsRemaining: number;
  energyReserve: number;
  shieldEnergy: number;
  projectHeat: number;
  overheated: boolean;
  fullStunExecutesRemaining: number;
  stunExecutesRemaining: number;
  recovering: boolean;
  towingId?: string;
  hackingCorpseId?: string;
  respawnSecondsRemaining?: number;
}

export interface UnitView extends SelfView {
  motorHeat: number;
  aimHeat: number;
  visionHeadingDegrees: number;
  bodyRadiusMeters: number;
  energyLedger: { initial: number };
  downReason?: string;
}

export interface World {
  state: State;
  map?: MapView;
  agentStats?: AgentStats;
  modeParams: ModeParams;
  units: UnitView[];
  corpses: Corpse[];
  projectiles: Shot[];
  drones: Drone[];
  objects: ArenaObject[];
  zones: Zone[];
  ownedTiles?: Record<string, [number, number][]>;
}
