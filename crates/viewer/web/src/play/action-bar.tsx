// A button for each action, with its key.
import type { ActionType } from "../wire/command";
import { ABILITIES, keyOf } from "./abilities";
import { POWERS, type PlayActions } from "./controls";

interface Props {
  playActions: PlayActions;
  allowed: ActionType[];
  /** While the turn waits for others. The buttons then do nothing, but keep the focus. */
  hasActed: boolean;
  power: number;
  onWithdraw: () => void;
}

/** A browser makes no click of a tap while another finger is down, as one is when it aims. */
const onPress = (act: () => void) => ({
  onClick: act,
  onTouchEnd(event: TouchEvent) {
    event.preventDefault();
    act();
  },
});

export function ActionBar({ playActions, allowed, hasActed, power, onWithdraw }: Props) {
  const button = (type: ActionType, label: string, key: string, act: () => void) => (
    <button
      key={type}
      disabled={!allowed.includes(type)}
      aria-disabled={hasActed || undefined}
      {...onPress(() => {
        act();
        playActions.flush();
      })}
    >
      {label}
      <kbd aria-hidden="true">{key}</kbd>
    </button>
  );
  const nextPower = POWERS[(POWERS.indexOf(power) + 1) % POWERS.length] ?? power;
  return (
    <div class="action-bar" role="group" aria-label="Actions">
      {ABILITIES.map((ability) =>
        button(ability.type, ability.label, keyOf(ability), () => playActions.use(ability)),
      )}
      {button("signal", "Signal", "Enter", () => playActions.writeSignal())}
      <button {...onPress(() => playActions.setPower(nextPower))}>
        Power {power * 100}%<kbd aria-hidden="true">1–4</kbd>
      </button>
      <button disabled={!allowed.includes("withdraw")} onClick={onWithdraw}>
        Withdraw
      </button>
    </div>
  );
}
