// Plays this tab's seat in an arena, or asks for one.
import { useState } from "preact/hooks";
import { arenaPath } from "../net/api";
import { useResource } from "../net/use-resource";
import { ConnectionBanner, Notice } from "../shell/notice";
import { ClosedArena } from "../watch/closed-arena";
import type { ArenaSummary } from "../wire/api";
import { PlayScreen } from "./play-screen";
import { seatIn } from "./seat";
import { JoinForm } from "./seat-forms";

export function PlayPage({ arenaId }: { arenaId: string }) {
  const arena = useResource<ArenaSummary>(arenaPath(arenaId));
  const [seat, setSeat] = useState(() => seatIn(arenaId));
  const summary = arena.data;

  if (arena.refusal) return <ClosedArena arenaId={arenaId} token={seat?.token} />;
  if (!summary) return <ConnectionBanner isLost={arena.isLost} />;
  const isSeated = summary.players.some(({ playerId }) => playerId === seat?.playerId);
  if (seat && isSeated) return <PlayScreen {...{ arena, summary, seat }} />;
  return (
    <Notice title={`Join ${summary.name}`}>
      <JoinForm
        arena={summary}
        onSeat={(taken) => {
          setSeat(taken);
          arena.refresh();
        }}
      />
    </Notice>
  );
}
