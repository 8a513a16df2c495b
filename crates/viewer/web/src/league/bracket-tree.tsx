// A knockout's rounds side by side, each series with its players, points and games.
import type { LeagueMatch } from "../wire/league";
import type { Place } from "./links";
import { isInPlay, matchLink } from "./match-link";
import { PlayerLink } from "./player-link";
import type { Round, Series } from "./rounds";
import { verdictOf } from "./verdict";

interface Props {
  rounds: Round[];
  /** The best seed first. */
  finalists: string[];
  place: Place;
}

export function BracketTree({ rounds, ...shared }: Props) {
  return (
    <div class="bracket">
      {rounds.map(({ title, series }) => (
        <section key={title} class="round" aria-label={title}>
          <h3>{title}</h3>
          <ol>
            {series.map((each, index) => (
              <li key={index}>
                <SeriesCard series={each} {...shared} />
              </li>
            ))}
          </ol>
        </section>
      ))}
    </div>
  );
}

const halves = (points: number) => String(points).replace(/^0?\.5$|\.5$/, "½");

function SeriesCard({ series, finalists, place }: Omit<Props, "rounds"> & { series: Series }) {
  const { players, points, winner, games } = series;
  const isBye = players.length === 1;
  return (
    <div class="card series" data-live={games.some(isInPlay)}>
      {players.map((name, index) => {
        const outcome = winner && (name === winner ? "winner" : "loser");
        const score = isBye ? undefined : points[index];
        return (
          <p key={index} class={`entrant ${outcome ?? ""}`}>
            <small title="Seed">{name && finalists.indexOf(name) + 1}</small>
            {name ? <PlayerLink place={place} name={name} /> : <i>To be decided</i>}
            {outcome === "winner" && (
              <span role="img" aria-label="Winner">
                ✓
              </span>
            )}
            <b>{score !== undefined && halves(score)}</b>
          </p>
        );
      })}
      {isBye && (
        <p class="entrant">
          <small />
          <i>Bye</i>
        </p>
      )}
      {games.length > 0 && (
        <p class="games">
          {games.map((game, index) => (
            <GameLink key={game.sessionId} game={game} number={index + 1} />
          ))}
        </p>
      )}
    </div>
  );
}

function GameLink({ game, number }: { game: LeagueMatch; number: number }) {
  if (isInPlay(game)) {
    return (
      <a class="chip live" href={matchLink(game)}>
        Watch game {number}
      </a>
    );
  }
  const forfeits = game.sides.flatMap(({ name, forfeit }) =>
    forfeit ? `${name} forfeited: ${forfeit}` : [],
  );
  return (
    <a href={matchLink(game)} title={[verdictOf(game), ...forfeits].join("\n")}>
      Replay {number}
      {forfeits.length > 0 && " (forfeit)"}
    </a>
  );
}
