// An arena that is not open. Its tokens still open its last replay.
import { useResource } from "../net/use-resource";
import { ReplayButton } from "../replay/replay-button";
import { Notice } from "../shell/notice";
import type { MatchPage } from "../wire/api";

export function ClosedArena({ arenaId, token }: { arenaId: string; token: string | undefined }) {
  const path = `/api/matches?limit=1&arenaId=${encodeURIComponent(arenaId)}`;
  const last = useResource<MatchPage>(path, token).data?.matches[0];
  return (
    <Notice title="This arena is not open">
      <p>It has closed, or never was. Finished matches and their replays are in the lobby.</p>
      {last?.replayUrl && <ReplayButton sessionId={last.sessionId} token={token} />}
    </Notice>
  );
}
