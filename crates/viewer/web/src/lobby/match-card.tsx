// A finished match's card in the lobby.
import { dateTime, ending, headline } from "../hud/wording";
import { matchPath } from "../net/api";
import { seatIn } from "../play/seat";
import { ReplayButton } from "../replay/replay-button";
import type { FinishedMatch } from "../wire/api";
import { MapPreview } from "./map-preview";
import { Players } from "./players";

interface Props {
  match: FinishedMatch;
  token: string | undefined;
  sought: string;
}

export function MatchCard({ match, token, sought }: Props) {
  const { result, replayUrl } = match;
  const path = matchPath(match.sessionId);
  return (
    <article class="card tile match-tile" aria-label={`Match ${result.name}`}>
      <MapPreview path={replayUrl && `${path}/map`} token={token}>
        <span class="chip" title={`${result.name} (${match.arenaId})`}>
          {result.name}
        </span>
      </MapPreview>
      <h3>{headline(result)}</h3>
      <p class="facts">{ending(result)}</p>
      <p class="facts">{dateTime(match.endedAtMs)}</p>
      <Players players={result.ranking} sought={sought} room={6} />
      <div class="buttons">
        {replayUrl && (
          <ReplayButton sessionId={match.sessionId} token={seatIn(match.arenaId)?.token} />
        )}
      </div>
    </article>
  );
}
