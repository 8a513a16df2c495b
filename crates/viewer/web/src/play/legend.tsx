// The controls in words. CSS shows those for a keyboard or those for touch, as fits the device.
import { ABILITIES, keyOf } from "./abilities";

type Row = [keys: string[], meaning: string];

const KEYBOARD: Row[] = [
  [["W", "A", "S", "D"], "Drive"],
  [["Shift"], "Half speed, safe against walls"],
  [["Mouse"], "Aim; left fires, right drives there"],
  [["←", "→"], "Turn the torso"],
  [["↑"], "Aim at the nearest enemy"],
];

const TOUCH: Row[] = [
  [["Tap"], "Drive there"],
  [["Tap an enemy"], "Aim at it and fire"],
  [["Drag"], "Aim there, for Fire, Kick and Drone"],
  [["Pinch"], "Zoom"],
];

function Rows({ rows, device }: { rows: Row[]; device: "keyboard" | "touch" }) {
  return (
    <dl class={`legend for-${device}`}>
      {rows.map(([keys, meaning]) => (
        <div key={meaning}>
          <dt>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The controls that have no button. */
export function Legend() {
  return (
    <>
      <Rows rows={KEYBOARD} device="keyboard" />
      <Rows rows={TOUCH} device="touch" />
    </>
  );
}

/** All of the controls, to read before taking a seat. */
export function Primer() {
  return (
    <section class="primer wide" aria-label="Controls">
      <Legend />
      <ul class="for-keyboard">
        {ABILITIES.map((ability) => (
          <li key={ability.type}>
            <kbd>{keyOf(ability)}</kbd> {ability.label}
          </li>
        ))}
        <li>
          <kbd>Enter</kbd> Signal
        </li>
      </ul>
      <p class="muted">
        Each action has a button by the board. You see only what your unit faces. Energy is both
        your health and your ammunition, and Recover refills it.
      </p>
    </section>
  );
}
