// Passes the stage's rumbles on to every gamepad that has motors.
import { TICKS_PER_SECOND } from "../wire/world";
import type { Rumble, Step } from "./stream";

/** Browsers refuse a longer effect. */
const LONGEST_MS = 5000;

export class Rumbler {
  private running: Rumble[] = [];

  /** A pad plays one effect at a time, so a footfall would otherwise cut a hit short. */
  take({ setup, frame, rumbles }: Step): void {
    const msLeft = (rumble: Rumble) =>
      1000 * (rumble.seconds - (frame - rumble.frame) / TICKS_PER_SECOND);
    const earlier = setup ? [] : this.running.filter((rumble) => msLeft(rumble) > 0);
    this.running = [...earlier, ...rumbles];
    const strongest = this.running.toSorted((a, b) => b.strength + b.high - a.strength - a.high)[0];
    if (!strongest || !rumbles.includes(strongest)) return;
    // A page that is not a secure context may have no gamepads at all.
    const pads = "getGamepads" in navigator ? navigator.getGamepads() : [];
    for (const pad of pads) {
      const effect = pad?.vibrationActuator as GamepadHapticActuator | null | undefined;
      effect
        ?.playEffect("dual-rumble", {
          duration: Math.min(strongest.seconds * 1000, LONGEST_MS),
          strongMagnitude: strongest.strength,
          weakMagnitude: strongest.high,
        })
        // It is refused while the page is hidden, and by a pad without such motors.
        .catch(() => undefined);
    }
  }
}
