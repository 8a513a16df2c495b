// What a player sends, and what comes of it.
import type { Optional, Schemas } from "./schemas";

export type Action = Schemas["Action"];
export type ActionType = Schemas["ActionType"];
export type Debug = Schemas["DebugDrawing"];
export type Execute = Schemas["RanCommand"];

/** A replay records neither of these two fields. */
export type ActionResult = Optional<Schemas["ActionResult"], "success" | "energyCost">;
