// What a live view says while the match is not running: waiting, paused, ended or closed.
import type { ComponentChildren } from "preact";
import { ResultCard } from "../hud/result-card";
import type { Link } from "../net/use-stream";
import { ReplayButton } from "../replay/replay-button";
import type { Scene } from "../scene/scene";
import type { ArenaSummary, MatchResult } from "../wire/api";
import type { State } from "../wire/world";

interface Props {
  summary: ArenaSummary;
  state: State;
  link: Link;
  scene: Scene | undefined;
  result: MatchResult | undefined;
  /** The token to fetch the replay with. */
  token: string | undefined;
  children?: ComponentChildren;
}

const CAPTIONS: Partial<Record<string, string>> = {
  lobby: "Waiting for the match to start",
  paused: "Paused",
  gone: "This arena has closed",
};

export function Outcome({ summary, state, link, scene, result, token, children }: Props) {
  if (result) {
    return (
      <ResultCard key={result.sessionId} result={result} scene={scene}>
        {children}
        {summary.keep && (
          <ReplayButton sessionId={result.sessionId} token={token} unit={scene?.viewerId} />
        )}
      </ResultCard>
    );
  }
  const caption = CAPTIONS[link] ?? CAPTIONS[state.phase];
  return caption ? (
    <p class="caption" role="status">
      {caption}
    </p>
  ) : null;
}
