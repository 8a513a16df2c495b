// How the match ended, over the board.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { NEUTRAL, Sides } from "../scene/sides";
import { IconButton } from "../shell/icon";
import type { MatchResult } from "../wire/api";
import { Name } from "./emblem";
import { ending, headline, rounded } from "./wording";

interface Props {
  result: MatchResult;
  sides?: Sides | undefined;
  /** What can be done next. */
  children?: ComponentChildren;
}

export function ResultCard({ result, sides = Sides.among(result.ranking), children }: Props) {
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed) return null;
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
        <table>
          <thead>
            <tr>
              <th>#</th>
              <th>Player</th>
              <th>Score</th>
              <th title="Eliminations">Elim.</th>
              <th>Damage</th>
            </tr>
          </thead>
          <tbody>
            {result.ranking.map(({ playerId, team, gaii, rank, ...figures }) => (
              <tr key={playerId}>
                <td>{rank}</td>
                <td>
                  <Name sideStyle={sides.sideStyle(team ?? playerId)} text={gaii} />
                </td>
                <td>{rounded(figures.score)}</td>
                <td>{figures.eliminations}</td>
                <td>{Math.round(figures.damageDealt)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="buttons">{children}</div>
      <IconButton icon="close" label="Hide the result" onClick={() => setDismissed(true)} />
    </section>
  );
}
