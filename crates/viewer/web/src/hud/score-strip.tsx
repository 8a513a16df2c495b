// The clock and the leading sides, over the top of the board; and a scenario's briefing.
import type { Scene } from "../scene/scene";
import { Name } from "./emblem";
import { standingsIn, type Entrant, type SideStanding } from "./standings";
import { clockTime } from "./wording";

function Side({ side, isRight }: { side: SideStanding | undefined; isRight?: boolean }) {
  if (!side) return <div />;
  return (
    <div class={isRight ? "side right" : "side"} style={{ "--side": side.sideStyle.color }}>
      <Name sideStyle={side.sideStyle} text={side.name} />
      <strong>{Math.floor(side.score + 1e-6)}</strong>
      <i style={{ width: `${Math.min(1, side.progress) * 100}%` }} />
    </div>
  );
}

export function ScoreStrip({ scene, entrants }: { scene: Scene; entrants: Entrant[] }) {
  const sides = standingsIn(scene, entrants);
  // Two sides keep their places, as on a stadium's board.
  if (sides.length > 2) sides.sort((a, b) => b.score - a.score);
  return (
    <div class="score-strip" role="group" aria-label="Score">
      <Side side={sides[0]} />
      <div class="clock">
        <strong role="timer" aria-label="Time left">
          {clockTime(Math.ceil(scene.params.timeRemainingSeconds))}
        </strong>
        <small>{scene.params.aliveCount} up</small>
      </div>
      <Side side={sides[1]} isRight />
    </div>
  );
}

export function Briefing({ scene }: { scene: Scene | undefined }) {
  const stage = scene?.params.scenario;
  if (!stage) return null;
  return (
    <section class="section briefing" aria-label="Briefing">
      <header>
        <h2>
          Stage {stage.stage} of {stage.stageCount}
        </h2>
      </header>
      <h3>{stage.name}</h3>
      <p>{stage.briefing}</p>
      <p class="objective">{stage.objective}</p>
    </section>
  );
}
