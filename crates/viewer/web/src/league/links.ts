// The addresses of a league's pages, and of the routes behind them.
import { withQuery } from "../net/query";
import { hashOf, LOBBY_LINK } from "../shell/route";
import type { League, SeasonPhase } from "../wire/league";

export const REFRESH_MS = 3000;

/** What links between a league's pages carry along. With no season, they follow the latest. */
export interface Place {
  name: string;
  season?: string | undefined;
}

/** The season of a league that a page shows. */
export interface Shown {
  league: League;
  season: number;
  phase: SeasonPhase;
  place: Place;
}

type Query = Record<string, string | undefined>;

export function leagueLink({ name, season }: Place, query: Query = {}): string {
  return LOBBY_LINK + hashOf("league", { name, ...query, season });
}

export const leaguePath = (name: string) => `/api/leagues/${encodeURIComponent(name)}`;

export function seasonPath(shown: Shown, route: string, query: Record<string, string> = {}) {
  const path = `${leaguePath(shown.league.name)}/${route}`;
  return withQuery(path, { season: String(shown.season), ...query });
}
