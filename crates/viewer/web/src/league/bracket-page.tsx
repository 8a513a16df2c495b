// The page of a season's final.
import { dateTime } from "../hud/wording";
import type { Resource } from "../net/use-resource";
import { Icon } from "../shell/icon";
import { Failure } from "../shell/notice";
import type { Bracket } from "../wire/league";
import { BracketTree } from "./bracket-tree";
import { leagueLink, type Shown } from "./links";
import { PlayerLink } from "./player-link";
import { roundsOf } from "./rounds";

export function BracketPage({ shown, bracket }: { shown: Shown; bracket: Resource<Bracket> }) {
  const { league, phase, place } = shown;
  const { data, refusal } = bracket;
  if (phase === "open" || phase === "upcoming" || refusal?.status === 404) {
    const hasFinal = league.finalists >= 2;
    return (
      <section class="empty invitation">
        <h2>{hasFinal ? "The final is not drawn yet" : "This league has no final"}</h2>
        <p>
          {hasFinal
            ? `When the season closes, its best ${league.finalists} play a knockout. Each series is best of ${league.bestOf}.`
            : "The table decides the season."}
        </p>
        <a href={leagueLink(place)}>See the leaderboard</a>
      </section>
    );
  }
  if (!data) return <Failure message={refusal?.message} />;
  if (data.rounds.length === 0) return <p class="empty">This season had no final.</p>;

  const { champion, finalists, startsAtMs } = data;
  return (
    <section class="league-section" aria-label="Bracket">
      <Failure message={refusal?.message} />
      {champion && (
        <p class="card champion-card">
          <Icon name="trophy" />
          <small>Champion of season {data.season}</small>
          <PlayerLink place={place} name={champion} />
        </p>
      )}
      <p class="muted">
        {finalists.length} finalists · Best of {data.bestOf} ·{" "}
        {startsAtMs > Date.now() ? "Starts" : "Started"} {dateTime(startsAtMs)}
      </p>
      <BracketTree rounds={roundsOf(data)} finalists={finalists} place={place} />
      <p class="footnote">
        The small number is the seed, from the frozen table. A win is one point, and a draw is half.
        {phase === "final" &&
          ` Games are shown ${league.finalDelaySeconds} s late, and so are their results.`}
      </p>
    </section>
  );
}
