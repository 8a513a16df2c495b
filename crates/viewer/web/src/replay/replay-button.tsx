// The link to a finished match's replay.
import { replayPath } from "../net/api";
import { replayLink } from "../shell/route";
import { lendToken } from "./lent-token";

interface Props {
  sessionId: string;
  /** One of the arena's. A private replay takes it, and a seat's token adds that seat's drawings. */
  token: string | undefined;
}

export function ReplayButton({ sessionId, token }: Props) {
  const src = replayPath(sessionId);
  return (
    <a class="button" href={replayLink(src)} onClick={() => lendToken(src, token)}>
      Watch the replay
    </a>
  );
}
