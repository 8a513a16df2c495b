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

type BotKind = Schemas["BotKind"];

/** The first is a duel's usual opponent. As keys of a record, they fail to compile if one is missing. */
export const HOUSE_BOTS = Object.keys({
  hunter: true,
  veteran: true,
  sentry: true,
  wanderer: true,
  idle: true,
  holder: true,
  painter: true,
  courier: true,
  racer: true,
  striker: true,
  raider: true,
  operative: true,
  rover: true,
} satisfies Record<BotKind, true>) as BotKind[];
