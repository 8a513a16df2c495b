// An open arena's card in the lobby. Whatever happens in the arena, its rows keep their heights.
import { counted, headline, spaced, tickTime } from "../hud/wording";
import { arenaPath } from "../net/api";
import { seatIn } from "../play/seat";
import { playLink, watchLink } from "../shell/route";
import { DelayChip, delayFor, isShownToPublic } from "../watch/delay";
import type { ArenaSummary, Template } from "../wire/api";
import { HostControls } from "./host-controls";
import { JoinCommand } from "./join-command";
import { MapPreview } from "./map-preview";
import { Players } from "./players";
import { isJoinable, startOf, whyNoSeat } from "./seating";
import { mapPathOf } from "./template-card";

interface Props {
  arena: ArenaSummary;
  isClosed: boolean | undefined;
  token: string | undefined;
  sought: string;
  /** The template that it is named for, whose map stands in for one that is hidden. */
  template: Template | undefined;
  onChange: () => void;
}

export function ArenaCard({ arena, isClosed, token, sought, template, onChange }: Props) {
  const { arenaId, name, state, players } = arena;
  const mayWatch = token !== undefined || arena.spectators === "public";
  const hasWorld = !isClosed && (token !== undefined || isShownToPublic(arena));
  const standIn = template && mapPathOf(template, token);
  const hasSeat = !isClosed && seatIn(arenaId) !== undefined;
  const takesPlayers = !isClosed && isJoinable(arena);
  const status = isClosed ? "closed" : state.phase;
  const progress = isClosed && !arena.result ? "Closed" : progressOf(arena);
  return (
    <article class="card tile arena-tile" aria-label={`Arena ${name}`} data-closed={isClosed}>
      <MapPreview
        key={`${state.sessionId} ${hasWorld}`}
        path={hasWorld ? `${arenaPath(arenaId)}/world` : standIn}
        token={token}
      >
        <span class={`chip status ${status}`}>{status}</span>
        {arena.clock !== "realtime" && <span class="chip">{arena.clock}</span>}
        <DelayChip seconds={delayFor(arena, token)} />
        {arena.invitationOnly && <span class="chip">by invitation</span>}
        {!hasWorld && standIn && <span class="chip">template’s map</span>}
      </MapPreview>
      <h3>
        <bdi title={name}>{name}</bdi> <code>{arenaId}</code>
      </h3>
      <p class="facts">
        {spaced(arena.mode)} · {players.length} of {counted(arena.maxPlayers, "seat")}
      </p>
      <p class="facts progress" title={progress}>
        {progress}
      </p>
      <Players players={players} sought={sought} room={4} />
      <div class="buttons">
        <a class={mayWatch ? "button primary" : "button"} href={watchLink(arenaId)}>
          {mayWatch ? "Watch" : "Watch by token"}
        </a>
        {hasSeat || takesPlayers ? (
          <a class="button" href={playLink(arenaId)}>
            {hasSeat ? "Back to your seat" : "Take a seat"}
          </a>
        ) : (
          <button disabled>Take a seat</button>
        )}
      </div>
      {token && <HostControls {...{ arena, token, isClosed }} onDone={onChange} />}
      {takesPlayers ? (
        <JoinCommand arena={arena} />
      ) : (
        <p class="stand-in">{isClosed ? "This arena has closed." : whyNoSeat(arena)}</p>
      )}
    </article>
  );
}

/** The result, the match's time, or what its start waits for. */
function progressOf(arena: ArenaSummary): string {
  const { result, state, startsInSeconds } = arena;
  if (result) return headline(result);
  if (state.phase !== "lobby") return `${tickTime(state.tick)} played`;
  return startOf(arena, startsInSeconds);
}
