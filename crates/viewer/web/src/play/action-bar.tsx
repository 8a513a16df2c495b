// A button for each action, with its key, and the legend of the other keys.
import { Section } from "../hud/match-layout";
import type { ActionType } from "../wire/command";
import { ABILITIES } from "./abilities";
import { POWERS, type PlayActions } from "./controls";

interface Props {
  playActions: PlayActions;
  allowed: ActionType[];
  power: number;
  onWithdraw: () => void;
}

/** A click must not take the focus, or Space would press the button again instead of firing. */
const keepFocus = (event: Event) => event.preventDefault();

export function ActionBar({ playActions, allowed, power, onWithdraw }: Props) {
  const button = (type: ActionType, label: string, key: string, act: () => void) => (
    <button
      key={type}
      disabled={!allowed.includes(type)}
      onMouseDown={keepFocus}
      onClick={() => {
        act();
        playActions.flush();
      }}
    >
      {label}
      {key && <kbd aria-hidden="true">{key}</kbd>}
    </button>
  );
  const nextPower = POWERS[(POWERS.indexOf(power) + 1) % POWERS.length] ?? power;
  return (
    <div class="action-bar" role="group" aria-label="Actions">
      {ABILITIES.map((ability) =>
        button(ability.type, ability.label, ability.code.replace("Key", ""), () =>
          playActions.use(ability),
        ),
      )}
      {button("signal", "Signal", "Enter", () => playActions.writeSignal())}
      <button onMouseDown={keepFocus} onClick={() => playActions.setPower(nextPower)}>
        Power {power * 100}%<kbd aria-hidden="true">1–4</kbd>
      </button>
      {button("withdraw", "Withdraw", "", onWithdraw)}
    </div>
  );
}

const LEGEND: [keys: string[], meaning: string][] = [
  [["W", "A", "S", "D"], "Drive"],
  [["Shift"], "Half speed, safe against walls"],
  [["Mouse"], "Aim; left fires, right drives there"],
  [["←", "→"], "Turn the torso"],
  [["↑"], "Aim at the nearest enemy"],
  [["Tap"], "Drive there, or aim at an enemy"],
];

export function KeyLegend() {
  return (
    <Section title="Keys">
      <dl class="legend">
        {LEGEND.map(([keys, meaning]) => (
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
    </Section>
  );
}
