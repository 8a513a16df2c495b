// The link to a finished match's replay.
import { replayPath } from "../net/api";
import { hashOf, LOBBY_LINK, replayLink } from "../shell/route";
import { keepToken } from "../shell/tab-token";

export function seatReplayLink(sessionId: string, unit: string): string {
  return LOBBY_LINK + hashOf("replay", { src: replayPath(sessionId), view: "unit", unit });
}

interface Props {
  sessionId: string;
  /** One of the arena's. A private replay takes it, and a seat's token adds that seat's drawings. */
  token: string | undefined;
  /** The player as whom to see it. */
  unit?: string | undefined;
}

export function ReplayButton({ sessionId, token, unit }: Props) {
  const src = replayPath(sessionId);
  const link = unit ? seatReplayLink(sessionId, unit) : replayLink(src);
  return (
    <a class="button" href={link} onClick={() => keepToken(src, token)}>
      Watch the replay
    </a>
  );
}
