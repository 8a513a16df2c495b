// A league on a projector: the top of the table or the bracket, beside a match. It needs no input.
import { useEffect, useState } from "preact/hooks";
import { dateTime } from "../../hud/wording";
import { urlOf } from "../../net/root";
import { useResource } from "../../net/use-resource";
import { hashOf } from "../../shell/route";
import type { Bracket, Standings } from "../../wire/league";
import { BracketTree } from "../bracket-tree";
import { leagueLink, REFRESH_MS, seasonPath, type Shown } from "../links";
import { isInPlay } from "../match-link";
import { PlayerLink } from "../player-link";
import { roundsOf } from "../rounds";
import { Champion, PhaseChip } from "../season";
import { StandingsTable } from "../standings-table";
import { LiveGame } from "./live-game";
import { Playlist } from "./playlist";
import { ReplayReel } from "./replay-reel";

const TOP_ROWS = "12";
/** A tree of more rounds does not fit, so an earlier round is shown by itself. */
const MOST_ROUNDS = 3;

export function BigScreen({ shown, bracket }: { shown: Shown; bracket: Bracket | undefined }) {
  const { league, season, phase, place } = shown;
  const [playlist] = useState(() => new Playlist(seasonPath(shown, "matches")));
  const { game, moveOn } = useLiveGame(bracket);
  const takesPlayers = phase === "open" || phase === "upcoming";
  return (
    <main class="screen">
      <div class="screen-side">
        <header>
          <h1>
            <a href={leagueLink(place)}>{league.name}</a>
          </h1>
          <span class="muted">Season {season}</span>
          <PhaseChip phase={phase} />
        </header>
        {bracket?.rounds.length ? <Final {...{ shown, bracket }} /> : <Top shown={shown} />}
        {takesPlayers && (
          <footer>
            Join at <b>{urlOf(`/${hashOf("league", { name: league.name, page: "join" })}`)}</b>
          </footer>
        )}
      </div>
      {game ? (
        <LiveGame
          key={game.sessionId}
          game={game}
          delaySeconds={league.finalDelaySeconds}
          onDone={moveOn}
        />
      ) : (
        <ReplayReel playlist={playlist} />
      )}
    </main>
  );
}

/** Stays with one game until `moveOn`, and then takes the game in play that began first. */
function useLiveGame(bracket: Bracket | undefined) {
  const [heldId, hold] = useState<string>();
  const games = bracket?.rounds.flat().flatMap((series) => series.games) ?? [];
  const inPlay = games.filter(isInPlay).sort((a, b) => a.startedAtMs - b.startedAtMs);
  const game = games.find(({ sessionId }) => sessionId === heldId) ?? inPlay[0];
  const id = game?.sessionId;
  useEffect(() => hold(id), [id, heldId]);
  return { game, moveOn: () => hold(undefined) };
}

function Top({ shown }: { shown: Shown }) {
  const path = seasonPath(shown, "standings", { limit: TOP_ROWS });
  const rows = useResource<Standings>(path, undefined, REFRESH_MS).data?.standings;
  if (!rows?.length) return <p class="screen-idle">{rows && "No rated matches yet"}</p>;
  return (
    <StandingsTable
      label="Standings"
      subject="Player"
      rows={rows}
      nameOf={({ name }) => <PlayerLink place={shown.place} name={name} />}
    />
  );
}

function Final({ shown, bracket }: { shown: Shown; bracket: Bracket }) {
  const all = roundsOf(bracket);
  const current = bracket.rounds.length - 1;
  const isEarly = all.length - current > MOST_ROUNDS;
  const rounds = isEarly ? all.slice(current, current + 1) : all.slice(-MOST_ROUNDS);
  return (
    <>
      {bracket.champion && <Champion name={bracket.champion} />}
      {bracket.startsAtMs > Date.now() && <p>The final starts {dateTime(bracket.startsAtMs)}</p>}
      <div class={isEarly ? "screen-bracket early" : "screen-bracket"}>
        <BracketTree rounds={rounds} finalists={bracket.finalists} place={shown.place} />
      </div>
    </>
  );
}
