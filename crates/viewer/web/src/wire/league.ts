// The bodies of the replies about leagues and accounts.
import type { Schemas } from "./schemas";

export type League = Schemas["League"];
export type Season = Schemas["Season"];
export type SeasonPhase = Schemas["SeasonPhase"];
export type Standings = Schemas["Standings"];
export type LeagueStanding = Schemas["LeagueStanding"];
export type LeaguePlayer = Schemas["LeaguePlayer"];
export type RatingPoint = Schemas["RatingPoint"];
export type Rivalry = Schemas["Rivalry"];
export type LeagueMatch = Schemas["LeagueMatch"];
export type LeagueSide = Schemas["LeagueSide"];
export type LeagueMatchPage = Schemas["LeagueMatchPage"];
export type Bracket = Schemas["Bracket"];
export type BracketSeries = Schemas["BracketSeries"];
export type AccountKey = Schemas["AccountKey"];
