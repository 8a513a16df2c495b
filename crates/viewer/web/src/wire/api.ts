// The bodies of the HTTP replies that the app reads.
import type { Schemas } from "./schemas";

export type Identity = Schemas["Identified"];
export type Standing = Schemas["Standing"];
export type MatchResult = Schemas["MatchResult"];
export type PlayerSummary = Schemas["PlayerSummary"];
export type ArenaSummary = Schemas["ArenaSummary"];
export type Template = Schemas["TemplateSummary"];
export type TemplateDetail = Schemas["TemplatePreview"];
export type FinishedMatch = Schemas["FinishedMatch"];
export type MatchPage = Schemas["MatchPage"];
export type Seat = Pick<Schemas["Joined"], "arenaId" | "playerId" | "gaii" | "token">;

export const HOUSE_BOTS: Schemas["BotKind"][] = [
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
