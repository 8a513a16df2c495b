// A league's card in the lobby.
import { leagueLink } from "../league/links";
import { Champion, matchCount, PhaseChip, SeasonDates } from "../league/season";
import type { League } from "../wire/league";

export function LeagueCard({ league }: { league: League }) {
  const { name, season } = league;
  const facts = [
    `Season ${season.number}`,
    matchCount(season.matches),
    league.templates.join(", "),
  ].join(" · ");
  return (
    <article class="card tile league-tile" aria-label={`League ${name}`}>
      <h3>
        <bdi title={name}>{name}</bdi> <PhaseChip phase={season.phase} />
      </h3>
      <p class="facts" title={facts}>
        {facts}
      </p>
      <p class="description">
        {season.champion ? <Champion name={season.champion} /> : <SeasonDates season={season} />}
      </p>
      <div class="buttons">
        <a class="button primary" href={leagueLink({ name })}>
          Leaderboard
        </a>
        {season.phase === "final" || season.champion ? (
          <a class="button" href={leagueLink({ name }, { page: "bracket" })}>
            Final
          </a>
        ) : (
          <a class="button" href={leagueLink({ name }, { page: "join" })}>
            How to join
          </a>
        )}
      </div>
    </article>
  );
}
