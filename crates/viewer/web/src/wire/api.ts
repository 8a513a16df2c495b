// The bodies of the HTTP replies that the app reads.
import type { Clock, MapView, Point, State, Zone } from "./world";

export interface Identity {
  role: "anonymous" | "host" | "player" | "spectator" | "onlooker";
  arenaId?: string;
  playerId?: string;
}

export interface Standing {
  rank: number;
  playerId: string;
  gaii: string;
  team?: string;
  score: number;
  eliminations: number;
  damageDealt: number;
}

export interface MatchResult {
  sessionId: string;
  name: string;
  mode: string;
  reason: string;
  ticks: number;
  winners: string[];
  ranking: Standing[];
  scenario?: {
    passed: boolean;
    stages: { name: string; passed: boolean; seconds: number; reason?: string }[];
  };
  abortCause?: string;
}

export interface PlayerSummary {
  playerId: string;
  gaii: string;
  team: string | null;
  bot?: string;
}

export interface ArenaSummary {
  arenaId: string;
  name: string;
  mode: string;
  clock: Clock;
  state: State;
  maxPlayers: number;
  players: PlayerSummary[];
  spectators: "public" | "token";
  private: boolean;
  /** Whether its result and replay are stored. */
  keep: boolean;
  result?: MatchResult;
}

export interface Template {
  name: string;
  description: string;
  mode: string;
  scenario: boolean;
  clock: Clock;
  maxPlayers: number;
  teams: string[];
  mapWidth: number;
  mapHeight: number;
}

export interface TemplateDetail extends Template {
  generated: boolean;
  map: MapView;
  spawns: Point[];
  zones: Zone[];
}

export interface FinishedMatch {
  sessionId: string;
  endedAtMs: number;
  replayUrl?: string;
  result: MatchResult;
}

export interface MatchPage {
  matches: FinishedMatch[];
  nextCursor?: string;
}

export interface Seat {
  arenaId: string;
  playerId: string;
  gaii: string;
  token: string;
}

export const HOUSE_BOTS = [
  "hunter",
  "sentry",
  "wanderer",
  "idle",
  "holder",
  "painter",
  "courier",
  "racer",
  "striker",
  "operative",
  "rover",
];
