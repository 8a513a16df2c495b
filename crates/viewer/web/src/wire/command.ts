// What a player sends, and what comes of it.
import type { Point } from "./world";

export type Action =
  | {
      type: "move";
      headingDegrees?: number;
      waypoints?: Point[];
      speedMetersPerSecond?: number;
      durationSeconds?: number;
    }
  | { type: "aim"; headingDegrees: number }
  | { type: "scan"; arcDegrees?: number; rangeMeters?: number; headingDegrees?: number }
  | { type: "project" | "defend"; energyAmount: number }
  | { type: "siphon"; targetId: string; energyAmount: number }
  | { type: "tow" | "hack"; targetId: string }
  | { type: "signal"; message: string }
  | { type: "drone"; target: Point; droneId?: string }
  | { type: "kick"; headingDegrees: number; power: number }
  | { type: "recover" | "release" | "wait" | "withdraw" };

export type ActionType = Action["type"];

export interface Debug {
  text?: string;
  lines?: { from: Point; to: Point; color?: string }[];
  circles?: { center: Point; radiusMeters: number; color?: string }[];
}

/** A command that has run. */
export interface Execute {
  tick: number;
  commandId: string;
  actions: Action[];
  debug?: Debug;
}

export interface ActionResult {
  commandId: string;
  type: string;
  outcome: string;
  energyCost?: number;
  message?: string;
}
