// An arena with nothing more to watch. A seat's token goes on to that seat's replay, and any other
// visitor is offered the last replay that they may open.
import { useEffect } from "preact/hooks";
import { matchPath, replayPath } from "../net/api";
import { useResource } from "../net/use-resource";
import { ReplayButton, seatReplayLink } from "../replay/replay-button";
import { ConnectionBanner, Notice } from "../shell/notice";
import { keepToken } from "../shell/tab-token";
import type { FinishedMatch, MatchPage } from "../wire/api";

export function ClosedArena({ arenaId, token }: { arenaId: string; token: string | undefined }) {
  const path = `/api/matches?limit=1&arenaId=${encodeURIComponent(arenaId)}`;
  const list = useResource<MatchPage>(path, token);
  const sessionId = list.data?.matches.find(({ replayUrl }) => replayUrl)?.sessionId;
  const last = useResource<FinishedMatch>(sessionId && matchPath(sessionId), token);
  const ownId = last.data?.ownPlayerIds?.[0];

  useEffect(() => {
    if (!sessionId || !ownId) return;
    keepToken(replayPath(sessionId), token);
    location.replace(seatReplayLink(sessionId, ownId));
  }, [sessionId, ownId, token]);

  const isAsking = sessionId ? !(last.data ?? last.refusal) : !(list.data ?? list.refusal);
  if (isAsking || ownId) return <ConnectionBanner isLost={list.isLost ?? last.isLost} />;
  return (
    <Notice title="This arena is not open">
      <p>It has closed, or never was. Finished matches and their replays are in the lobby.</p>
      {sessionId && <ReplayButton sessionId={sessionId} token={token} />}
    </Notice>
  );
}
