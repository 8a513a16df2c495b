// A player's matches: the latest kept fresh, and earlier ones on request.
import { dateTime } from "../hud/wording";
import { EarlierButton } from "../lobby/earlier-button";
import { notePlace, useReturnToPlace } from "../lobby/use-place";
import { shownPart, useHistory, type Listing } from "../net/use-history";
import { Failure } from "../shell/notice";
import type { LeagueMatch } from "../wire/league";
import { leagueLink, REFRESH_MS, seasonPath, type Place, type Shown } from "./links";
import { isInPlay, MatchLink } from "./match-link";
import { PlayerLink } from "./player-link";

const LISTING: Listing<LeagueMatch> = {
  pageSize: 20,
  refreshMs: REFRESH_MS,
  timeOf: (match) => match.startedAtMs,
  canChange: isInPlay,
};

interface Props {
  shown: Shown;
  name: string;
  /** How far back the list was paged, in milliseconds since 1970. */
  since: number | undefined;
}

export function PlayerMatches({ shown, name, since }: Props) {
  const path = seasonPath(shown, "matches", { player: name });
  const { data, refusal } = useHistory(LISTING, path, undefined, since);
  useReturnToPlace(data !== undefined);
  if (!data) return <Failure message={refusal?.message} />;
  if (data.matches.length === 0) return <p class="empty">No matches in this season.</p>;

  const part = shownPart(LISTING, data, since);
  const pageTo = (time: number) =>
    location.replace(leagueLink(shown.place, { player: name, since: String(time) }));
  return (
    <>
      <ol class="match-list" onClick={notePlace}>
        {part.matches.map((match) => (
          <MatchRow key={match.sessionId} {...{ match, name }} place={shown.place} />
        ))}
      </ol>
      <EarlierButton part={part} onPage={pageTo} />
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
