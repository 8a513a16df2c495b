// What happens in a match, as a spectator is told it. A replay may hold kinds that are not here.
import type { Point } from "./world";

export type MatchEvent = { tick: number } & (
  | { type: "started" }
  | { type: "ended"; reason: string }
  | { type: "action-failed"; playerId: string; commandId: string; action: string; outcome: string }
  | {
      type: "hit";
      playerId: string;
      attackerId?: string;
      position: Point;
      damage: number;
      absorbed: number;
      fromBearingDegrees: number;
    }
  | { type: "siphoned"; playerId: string; targetId: string; gained: number }
  | { type: "overheated"; playerId: string }
  | { type: "hit-wall"; playerId: string; speedMetersPerSecond: number; stunExecutes: number }
  | { type: "landed"; playerId: string; meters: number }
  | { type: "tether-ended"; playerId: string; tether: string; targetId: string }
  | { type: "drone-lost"; playerId: string; destroyed: boolean }
  | { type: "signal"; fromId: string; message: string; overheardBy: string[] }
  | { type: "down"; playerId: string; reason: string; position: Point }
  | { type: "respawned"; playerId: string }
  | { type: "kicked"; playerId: string; targetId: string }
  | { type: "scored"; side: string }
  | { type: "checkpoint"; playerId: string; order: number }
  | { type: "announced"; text: string }
);
