// A player's matches: the latest kept fresh, and earlier pages on request.
import { useState } from "preact/hooks";
import { dateTime } from "../hud/wording";
import { call } from "../net/api";
import { useAttempt } from "../net/use-attempt";
import { useResource } from "../net/use-resource";
import { Failure } from "../shell/notice";
import type { LeagueMatch, LeagueMatchPage } from "../wire/league";
import { REFRESH_MS, seasonPath, type Place, type Shown } from "./links";
import { isInPlay, MatchLink } from "./match-link";
import { PlayerLink } from "./player-link";

const PAGE_ROWS = "20";

export function PlayerMatches({ shown, name }: { shown: Shown; name: string }) {
  const query = { player: name, limit: PAGE_ROWS };
  const path = seasonPath(shown, "matches", query);
  const latest = useResource<LeagueMatchPage>(path, undefined, REFRESH_MS);
  // Once there are earlier pages, no new matches are added, so the rows hold still and have no gaps.
  const [paged, setPaged] = useState<LeagueMatchPage>();
  const { attempt, isBusy, failure } = useAttempt();
  const page = paged ?? latest.data;
  if (!page) return <Failure message={latest.refusal?.message} />;
  if (page.matches.length === 0) return <p class="empty">No matches in this season.</p>;

  const fresh = new Map(latest.data?.matches.map((match) => [match.sessionId, match]));
  const matches = page.matches.map((match) => fresh.get(match.sessionId) ?? match);
  const cursor = page.nextCursor;
  const loadEarlier = async (from: string) => {
    const earlier = await call<LeagueMatchPage>(
      seasonPath(shown, "matches", { ...query, cursor: from }),
    );
    setPaged({ ...earlier, matches: [...matches, ...earlier.matches] });
  };
  return (
    <>
      <ol class="match-list">
        {matches.map((match) => (
          <MatchRow key={match.sessionId} {...{ match, name }} place={shown.place} />
        ))}
      </ol>
      {cursor && (
        <button aria-busy={isBusy} onClick={() => isBusy || attempt(() => loadEarlier(cursor))}>
          Earlier matches
        </button>
      )}
      <Failure message={failure} />
    </>
  );
}

function MatchRow({ match, name, place }: { match: LeagueMatch; name: string; place: Place }) {
  const own = match.sides.find((side) => side.name === name);
  const other = match.sides.find((side) => side !== own);
  if (!own || !other) return null;
  const verdict = own.verdict ?? (isInPlay(match) ? "in play" : "aborted");
  const isLeftOut = match.kind === "rated" && !match.rated && !isInPlay(match);
  return (
    <li>
      <span class="chip verdict" data-verdict={verdict}>
        {verdict}
      </span>
      <div>
        <p class="opponent">
          <span class="muted">vs</span>
          <PlayerLink place={place} name={other.name} />
          <bdi class="muted">{other.version}</bdi>
          {match.kind !== "rated" && <span class="chip">{match.kind}</span>}
          {isLeftOut && <span class="chip">unrated</span>}
        </p>
        <small>
          {own.version && (
            <>
              as <bdi>{own.version}</bdi> ·{" "}
            </>
          )}
          {match.template} · {dateTime(match.startedAtMs)}
        </small>
        {match.sides
          .filter((side) => side.forfeit)
          .map((side) => (
            <p key={side.name} class="forfeit">
              <bdi>{side.name}</bdi> forfeited: <bdi>{side.forfeit}</bdi>
            </p>
          ))}
      </div>
      <MatchLink match={match} />
    </li>
  );
}
