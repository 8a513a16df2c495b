// How the match ended, over the board.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Scene } from "../scene/scene";
import { NEUTRAL, Sides } from "../scene/sides";
import { IconButton } from "../shell/icon";
import type { MatchResult } from "../wire/api";
import { Ranking } from "./ranking";
import { ending, headline, rounded } from "./wording";

interface Props {
  result: MatchResult;
  /** The match's last. It has the sides' scores, which an earlier release's result lacks. */
  scene: Scene | undefined;
  /** What can be done next. */
  children?: ComponentChildren;
}

export function ResultCard({ result, scene, children }: Props) {
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed) return null;
  const sides = scene?.sides ?? Sides.among(result.ranking);
  const winner = result.ranking.find(({ playerId }) => result.winners.includes(playerId));
  const { color } = winner ? sides.sideStyle(winner.team ?? winner.playerId) : NEUTRAL;
  return (
    <section class="result card" aria-label="Result" style={{ "--side": color }}>
      <h2 aria-live="polite">{headline(result)}</h2>
      <p class="muted">{result.abortCause ?? ending(result)}</p>
      <div class="scroll">
        {result.scenario?.stages.map((stage, index) => (
          <p key={index} class={stage.passed ? "stage-line passed" : "stage-line"}>
            <b>{stage.passed ? "✓" : "✕"}</b> {stage.name}{" "}
            <span class="muted">{stage.reason ?? `${rounded(stage.seconds)} s`}</span>
          </p>
        ))}
        <Ranking {...{ result, sides }} sideScores={scene?.params.sideScores} />
      </div>
      <div class="buttons">{children}</div>
      <IconButton icon="close" label="Hide the result" onClick={() => setDismissed(true)} />
    </section>
  );
}
