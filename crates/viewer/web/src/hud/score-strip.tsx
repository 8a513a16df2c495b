// The clock and the leading sides, over the top of the board; and a scenario's briefing.
import type { Scene } from "../scene/scene";
import type { ModeParams } from "../wire/world";
import { Name } from "./emblem";
import { standingsIn, type Entrant, type SideStanding } from "./standings";
import { clockTime } from "./wording";

const RING_WARNING_SECONDS = 10;

interface SideProps {
  scene: Scene;
  side: SideStanding | undefined;
  isRight?: boolean;
}

function Side({ scene, side, isRight }: SideProps) {
  if (!side) return <div />;
  const lost = scene.params.flags?.find((flag) => flag.team === side.id && flag.state !== "home");
  return (
    <div class={isRight ? "side right" : "side"} style={{ "--side": side.sideStyle.color }}>
      <Name sideStyle={side.sideStyle} text={side.name} />
      {lost && <small class="flag-state">flag {lost.state}</small>}
      <strong>{Math.floor(side.score + 1e-6)}</strong>
      <i style={{ width: `${Math.min(1, side.progress) * 100}%` }} />
    </div>
  );
}

/** A stage may end before the match would. A replay from an earlier release does not say when. */
function secondsLeft({ scenario, timeRemainingSeconds }: ModeParams): number {
  const stage: Partial<ModeParams["scenario"]> = scenario;
  return stage?.secondsRemaining ?? timeRemainingSeconds;
}

function clockNote({ ring, aliveCount }: ModeParams): string {
  const wait = Math.ceil(ring?.startsInSeconds ?? 0);
  return wait > 0 && wait <= RING_WARNING_SECONDS ? `ring in ${wait}` : `${aliveCount} up`;
}

export function ScoreStrip({ scene, entrants }: { scene: Scene; entrants: Entrant[] }) {
  const sides = standingsIn(scene, entrants);
  // Two sides keep their places, as on a stadium's board.
  if (sides.length > 2) sides.sort((a, b) => b.score - a.score);
  return (
    <div class="score-strip" role="group" aria-label="Score">
      <Side scene={scene} side={sides[0]} />
      <div class="clock">
        <strong role="timer" aria-label="Time left">
          {clockTime(Math.ceil(secondsLeft(scene.params)))}
        </strong>
        <small>{clockNote(scene.params)}</small>
      </div>
      <Side scene={scene} side={sides[1]} isRight />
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
      {stage.warning && <p class="objective warning">{stage.warning}</p>}
    </section>
  );
}
