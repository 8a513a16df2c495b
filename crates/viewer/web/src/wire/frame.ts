// A player's frame: all that one unit is told at one moment.
import type { ActionResult, ActionType } from "./command";
import type * as world from "./world";

export interface Baseline {
  mapWidth: number;
  mapHeight: number;
  clock: world.Clock;
  turnSeconds?: number;
  agentStats: world.AgentStats;
}

export interface Tile extends world.Ground, world.Point {
  ownerId?: string;
}

export interface SeenPlayer {
  id: string;
  gaii: string;
  team?: string;
  position: world.Position;
  movementFacingDegrees: number;
  torsoFacingDegrees: number;
  bodyRadiusMeters: number;
  shielded: boolean;
  towingId?: string;
}

export interface Teammate {
  id: string;
  gaii: string;
  position: world.Position;
  torsoFacingDegrees: number;
  energyReserve: number;
}

export interface Signal {
  fromId: string;
  tick: number;
  message: string;
}

export interface IncomingHit {
  tick: number;
  damage: number;
  absorbed: number;
  fromBearingDegrees: number;
  attackerId?: string;
}

export interface Observation {
  arena: { allowedActions: ActionType[]; modeParams: world.ModeParams; worldZones: world.Zone[] };
  self: world.SelfView;
  visibleTiles: Tile[];
  visiblePlayers: { player: SeenPlayer }[];
  visibleCorpses: world.Corpse[];
  visibleProjectiles: (world.Shot & { own: boolean })[];
  visibleDrones: world.Drone[];
  visibleObjects: world.ArenaObject[];
  teammates: Teammate[];
  actionResults: ActionResult[];
  earlierActionResults?: ActionResult[];
  events: string[];
  incomingHits: IncomingHit[];
  teamSignals: Signal[];
  interceptedSignals?: Signal[];
}

export interface Frame {
  playerId: string;
  arenaBaseline?: Baseline;
  state: world.State;
  observation: Observation;
}

export function resultsIn({ observation }: Frame): ActionResult[] {
  return [...(observation.earlierActionResults ?? []), ...observation.actionResults];
}
