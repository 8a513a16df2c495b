// An arena before its match: who is there, when it starts, and the link that seats a friend.
import { Name } from "../hud/emblem";
import { counted } from "../hud/wording";
import { startOf } from "../lobby/seating";
import { useAttempt } from "../net/use-attempt";
import { Sides } from "../scene/sides";
import { CopyField } from "../shell/copy-field";
import { Failure } from "../shell/notice";
import { playLink } from "../shell/route";
import type { ArenaSummary } from "../wire/api";
import type { KeptSeat } from "./seat";
import { useCountdown } from "./use-countdown";

export function Roster({ summary, ownId }: { summary: ArenaSummary; ownId?: string }) {
  const seconds = useCountdown(summary.startsInSeconds, summary);
  const sides = Sides.among(summary.players);
  return (
    <>
      <p class="starts" role="timer" aria-label="Start">
        {startOf(summary, seconds)}
      </p>
      <ul class="roster" aria-label="Players">
        {summary.players.map(({ playerId, gaii, team }) => (
          <li key={playerId}>
            <Name sideStyle={sides.of({ id: playerId, team })} text={gaii} />
            {playerId === ownId && <small>(you)</small>}
          </li>
        ))}
        <li class="muted">
          {summary.players.length} of {counted(summary.maxPlayers, "seat")} taken
        </li>
      </ul>
    </>
  );
}

interface Props {
  summary: ArenaSummary;
  seat: KeptSeat;
  onLeave: () => Promise<void>;
}

export function WaitingRoom({ summary, seat, onLeave }: Props) {
  const { attempt, isBusy, failure } = useAttempt();
  const canInvite = summary.joinable && (!summary.invitationOnly || seat.joinCode !== undefined);
  return (
    <section class="waiting-room card" aria-label="Waiting room">
      <Roster summary={summary} ownId={seat.playerId} />
      {canInvite && (
        <>
          <p class="muted">This link seats a friend in the same match.</p>
          <CopyField
            label="Link to share"
            text={location.origin + playLink(seat.arenaId, seat.joinCode)}
          />
        </>
      )}
      <button aria-busy={isBusy} onClick={() => attempt(onLeave)}>
        Give up the seat
      </button>
      <Failure message={failure} />
    </section>
  );
}
