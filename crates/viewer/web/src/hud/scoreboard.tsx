// Every side and unit with its score and energy. A row picks its unit.
import { useState } from "preact/hooks";
import { statsOf, type Scene, type Unit } from "../scene/scene";
import { Emblem, Name } from "./emblem";
import { Section } from "./match-layout";
import { standingsIn, type Entrant } from "./standings";
import { rounded } from "./wording";

/** Hundreds of rows, ten times a second, would take the board's time. */
const SHORT_LIST = 12;

interface Props {
  scene: Scene;
  entrants: Entrant[];
  pickedId?: string | undefined;
  onPick?: (id: string) => void;
}

function downNote(unit: Unit | undefined): string {
  const seconds = unit?.respawnSecondsRemaining;
  return seconds ? `back in ${Math.ceil(seconds)} s` : "down";
}

export function Scoreboard({ scene, entrants, pickedId, onPick }: Props) {
  const [showsAll, setShowsAll] = useState(false);
  const units = new Map(scene.units.map((unit) => [unit.id, unit]));
  const scoreOf = ({ id }: Entrant) => scene.params.scores[id] ?? 0;
  const isCut = !showsAll && entrants.length > SHORT_LIST;
  const sides = standingsIn(scene, entrants)
    .sort((a, b) => b.score - a.score)
    .slice(0, isCut ? SHORT_LIST : undefined);
  const mostMembers = isCut ? Math.ceil(SHORT_LIST / sides.length) : undefined;

  const row = (entrant: Entrant) => {
    const unit = units.get(entrant.id);
    const sideStyle = scene.sides.of(entrant);
    const isDown = unit?.alive === false;
    const share = Math.min(1, (unit?.energyReserve ?? 0) / statsOf(scene, unit).maxEnergy);
    const cells = (
      <>
        <Emblem sideStyle={sideStyle} />
        <bdi title={entrant.gaii}>{entrant.gaii}</bdi>
        {isDown || unit?.energyReserve === undefined ? (
          <small>{isDown ? downNote(unit) : unit ? "in sight" : "unseen"}</small>
        ) : (
          <span class="gauge" style={{ "--share": share, "--tint": sideStyle.color }} />
        )}
        <b>{rounded(scoreOf(entrant))}</b>
      </>
    );
    return (
      <li key={entrant.id} class={isDown ? "down" : undefined}>
        {onPick ? (
          <button
            class="row"
            aria-pressed={entrant.id === pickedId}
            onClick={() => onPick(entrant.id)}
          >
            {cells}
          </button>
        ) : (
          <div class="row">{cells}</div>
        )}
      </li>
    );
  };

  const toggle = entrants.length > SHORT_LIST && (
    <button class="small" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? "Leaders only" : `All ${entrants.length}`}
    </button>
  );
  return (
    <Section title="Scoreboard" tools={toggle}>
      {entrants.length === 0 && <p class="muted">Nobody has joined yet.</p>}
      <ul class="scoreboard">
        {sides.flatMap((side) => [
          side.isTeam && (
            <li key={`team ${side.id}`} class="team">
              <Name sideStyle={side.sideStyle} text={side.name} />
              <b>{rounded(side.score)}</b>
            </li>
          ),
          ...side.members
            .toSorted((a, b) => scoreOf(b) - scoreOf(a))
            .slice(0, mostMembers)
            .map(row),
        ])}
      </ul>
    </Section>
  );
}
