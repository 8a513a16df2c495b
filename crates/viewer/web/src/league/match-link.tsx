// Where a league's match can be seen: in its replay, or live if it is a game of the final.
import { replayPath } from "../net/api";
import { replayLink, watchLink } from "../shell/route";
import type { LeagueMatch } from "../wire/league";

export const isInPlay = (match: LeagueMatch) => match.endedAtMs === undefined;

export function matchLink(match: LeagueMatch): string {
  return isInPlay(match) ? watchLink(match.arenaId) : replayLink(replayPath(match.sessionId));
}

export function MatchLink({ match }: { match: LeagueMatch }) {
  if (isInPlay(match) && match.kind !== "final") return null;
  return <a href={matchLink(match)}>{isInPlay(match) ? "Watch" : "Replay"}</a>;
}
