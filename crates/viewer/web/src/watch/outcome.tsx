// What a live view says while the match is not running: waiting, paused, ended or closed.
import type { ComponentChildren } from "preact";
import { ResultCard } from "../hud/result-card";
import { matchPath } from "../net/api";
import type { Link } from "../net/use-stream";
import { lendToken } from "../replay/lent-token";
import type { Scene } from "../scene/scene";
import { replayLink } from "../shell/route";
import type { ArenaSummary, MatchResult } from "../wire/api";
import type { State } from "../wire/world";

interface Props {
  summary: ArenaSummary;
  state: State;
  link: Link;
  scene: Scene | undefined;
  result: MatchResult | undefined;
  /** A private arena's replay takes one of its tokens. */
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
    const src = `${matchPath(result.sessionId)}/replay`;
    return (
      <ResultCard key={result.sessionId} result={result} sides={scene?.sides}>
        {children}
        {summary.keep && (
          <a class="button" href={replayLink(src)} onClick={() => lendToken(src, token)}>
            Watch the replay
          </a>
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
