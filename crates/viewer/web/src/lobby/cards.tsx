// The lobby's cards: a league, an open arena, a finished match, and a template.
import { Name } from "../hud/emblem";
import { counted, dateTime, ending, headline, spaced, tickTime } from "../hud/wording";
import { leagueLink } from "../league/links";
import { Champion, matchCount, PhaseChip, SeasonDates } from "../league/season";
import { arenaPath, matchPath } from "../net/api";
import { seatIn } from "../play/seat";
import { ReplayButton } from "../replay/replay-button";
import { Sides } from "../scene/sides";
import { playLink, watchLink } from "../shell/route";
import { DelayChip, delayFor, isShownToPublic } from "../watch/delay";
import type { ArenaSummary, FinishedMatch, Template } from "../wire/api";
import type { League } from "../wire/league";
import { HostControls } from "./host-controls";
import { isJoinable, JoinCommand } from "./join-command";
import { MapPreview } from "./map-preview";

const SHOWN_PLAYERS = 6;

function Players({
  players,
}: {
  players: { playerId: string; gaii: string; team?: string | null }[];
}) {
  const sides = Sides.among(players);
  return (
    <p class="players">
      {players.slice(0, SHOWN_PLAYERS).map(({ playerId, gaii, team }) => (
        <Name key={playerId} sideStyle={sides.of({ id: playerId, team })} text={gaii} />
      ))}
      {players.length > SHOWN_PLAYERS && <span>and {players.length - SHOWN_PLAYERS} more</span>}
    </p>
  );
}

export function LeagueCard({ league }: { league: League }) {
  const { name, season } = league;
  const facts = [
    `Season ${season.number}`,
    matchCount(season.matches),
    league.templates.join(", "),
  ];
  return (
    <article class="card tile league-tile" aria-label={`League ${name}`}>
      <h3>
        {name} <PhaseChip phase={season.phase} />
      </h3>
      <p class="facts">{facts.join(" · ")}</p>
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

interface ArenaProps {
  arena: ArenaSummary;
  token: string | undefined;
  /** The template that it is named for, whose map stands in for one that is hidden. */
  template: Template | undefined;
  onChange: () => void;
}

export function ArenaCard({ arena, token, template, onChange }: ArenaProps) {
  const { arenaId, state, players } = arena;
  const mayWatch = token !== undefined || arena.spectators === "public";
  const hasWorld = token !== undefined || isShownToPublic(arena);
  const standIn = template && `/api/templates/${encodeURIComponent(template.name)}`;
  const hasSeat = seatIn(arenaId) !== undefined;
  return (
    <article class="card tile" aria-label={`Arena ${arena.name}`}>
      <MapPreview
        key={`${state.sessionId} ${hasWorld}`}
        path={hasWorld ? `${arenaPath(arenaId)}/world` : standIn}
        token={token}
      >
        <span class={`chip status ${state.phase}`}>{state.phase}</span>
        {arena.clock !== "realtime" && <span class="chip">{arena.clock}</span>}
        <DelayChip seconds={delayFor(arena, token)} />
        {arena.invitationOnly && <span class="chip">by invitation</span>}
        {!hasWorld && standIn && <span class="chip">template’s map</span>}
      </MapPreview>
      <h3>
        {arena.name} <code>{arenaId}</code>
      </h3>
      <p class="facts">
        {spaced(arena.mode)} · {players.length} of {counted(arena.maxPlayers, "seat")} ·{" "}
        {arena.result ? headline(arena.result) : tickTime(state.tick)}
      </p>
      <Players players={players} />
      <div class="buttons">
        <a class={mayWatch ? "button primary" : "button"} href={watchLink(arenaId)}>
          {mayWatch ? "Watch" : "Watch with a token"}
        </a>
        {(hasSeat || isJoinable(arena)) && (
          <a class="button" href={playLink(arenaId)}>
            {hasSeat ? "Back to your seat" : "Take a seat"}
          </a>
        )}
      </div>
      {token && <HostControls arena={arena} token={token} onDone={onChange} />}
      <JoinCommand arena={arena} />
    </article>
  );
}

export function MatchCard({ match, token }: { match: FinishedMatch; token: string | undefined }) {
  const { result, replayUrl } = match;
  const path = matchPath(match.sessionId);
  return (
    <article class="card tile" aria-label={`Match ${result.name}`}>
      <MapPreview path={replayUrl && `${path}/map`} token={token}>
        <span class="chip">{result.name}</span>
      </MapPreview>
      <h3>{headline(result)}</h3>
      <p class="facts">
        {ending(result)} · {dateTime(match.endedAtMs)}
      </p>
      <Players players={result.ranking} />
      <div class="buttons">
        {replayUrl && (
          <ReplayButton sessionId={match.sessionId} token={seatIn(match.arenaId)?.token} />
        )}
      </div>
    </article>
  );
}

interface TemplateProps {
  template: Template;
  onPlay: () => void;
  onCreate: (() => void) | undefined;
}

export function TemplateCard({ template, onPlay, onCreate }: TemplateProps) {
  const { name, mapWidth, mapHeight } = template;
  return (
    <article class="card tile" aria-label={`Template ${name}`}>
      <MapPreview path={`/api/templates/${encodeURIComponent(name)}`}>
        <span class="chip mode">{template.scenario ? "scenario" : spaced(template.mode)}</span>
        {template.clock !== "realtime" && <span class="chip">{template.clock}</span>}
      </MapPreview>
      <h3>{name}</h3>
      <p class="facts">
        {counted(template.maxPlayers, "seat")} · {mapWidth} × {mapHeight} m
      </p>
      <p class="description">{template.description}</p>
      <div class="buttons">
        <button onClick={onPlay}>Play</button>
        {onCreate && <button onClick={onCreate}>Create an arena</button>}
      </div>
    </article>
  );
}
