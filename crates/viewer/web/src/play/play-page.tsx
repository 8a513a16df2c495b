// Plays this tab's seat in an arena, or asks for one.
import { useCallback, useEffect, useState } from "preact/hooks";
import { whyNoSeat } from "../lobby/seating";
import { arenaPath } from "../net/api";
import { identify } from "../net/identify";
import { useResource } from "../net/use-resource";
import { ConnectionBanner, Failure, Notice } from "../shell/notice";
import { useRoute, useTitle, watchLink } from "../shell/route";
import { ClosedArena } from "../watch/closed-arena";
import type { ArenaSummary } from "../wire/api";
import { PlayScreen } from "./play-screen";
import { seatIn, type KeptSeat } from "./seat";
import { JoinForm } from "./seat-forms";
import { Roster } from "./waiting-room";

/** No frame tells who has joined a lobby, or when it will start. */
const LOBBY_REFRESH_MS = 1000;

const TOKEN_REFUSED = "You have lost your seat: the server no longer takes this tab’s token.";
const SEAT_REMOVED = "You have lost your seat: it was removed from this arena.";

export function PlayPage({ arenaId }: { arenaId: string }) {
  const [seat, setSeat] = useState(() => seatIn(arenaId));
  // A summary from before the join would not list the seat, so a new seat starts afresh.
  return <ArenaPage key={seat?.token} arenaId={arenaId} seat={seat} onSeat={setSeat} />;
}

interface Props {
  arenaId: string;
  seat: KeptSeat | undefined;
  onSeat: (seat: KeptSeat) => void;
}

function ArenaPage({ arenaId, seat, onSeat }: Props) {
  const [isInLobby, setInLobby] = useState(false);
  const everyMs = isInLobby ? LOBBY_REFRESH_MS : undefined;
  const arena = useResource<ArenaSummary>(arenaPath(arenaId), undefined, everyMs);
  const { data: summary, refresh } = arena;
  const phase = arena.refusal ? undefined : summary?.state.phase;
  useEffect(() => setInLobby(phase === "lobby"), [phase]);

  // A seat that is gone for good gets the form to take another, and not a banner.
  const [verdict, setVerdict] = useState<"known" | "unknown">();
  const token = seat?.token ?? "";
  const recheck = useCallback(() => {
    refresh();
    identify(token).then(
      (identity) => setVerdict(identity ? "known" : "unknown"),
      () => undefined,
    );
  }, [refresh, token]);

  if (arena.refusal) return <ClosedArena arenaId={arenaId} token={seat?.token} />;
  if (!summary) return <ConnectionBanner isLost={arena.isLost} />;
  // A player who has forfeited is not listed either, but keeps its stream and sees the result.
  const isListed = summary.players.some(({ playerId }) => playerId === seat?.playerId);
  const isRemoved = !isListed && (phase === "lobby" || verdict !== undefined);
  const failure =
    seat && (isRemoved ? SEAT_REMOVED : verdict === "unknown" ? TOKEN_REFUSED : undefined);
  if (seat && !failure) return <PlayScreen {...{ arena, summary, seat, recheck }} />;
  return <JoinPage {...{ summary, failure, onSeat }} isLost={arena.isLost} />;
}

interface JoinProps {
  summary: ArenaSummary;
  failure: string | undefined;
  isLost: boolean | undefined;
  onSeat: (seat: KeptSeat) => void;
}

function JoinPage({ summary, failure, isLost, onSeat }: JoinProps) {
  const joinCode = useRoute().query.get("code") ?? undefined;
  const title = summary.joinable ? `Join ${summary.name}` : `No seat in ${summary.name}`;
  useTitle(title);
  return (
    <Notice title={title}>
      <Failure message={failure} />
      {summary.state.phase === "lobby" && <Roster summary={summary} />}
      {summary.joinable ? (
        <JoinForm key={joinCode} arena={summary} {...{ joinCode, onSeat }} />
      ) : (
        <>
          <p>{whyNoSeat(summary)}</p>
          {summary.spectators === "public" && (
            <a class="button" href={watchLink(summary.arenaId)}>
              Watch
            </a>
          )}
        </>
      )}
      <ConnectionBanner isLost={isLost} />
    </Notice>
  );
}
