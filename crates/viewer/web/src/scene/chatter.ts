// Thins out signals. A team may report several times a second, which would drown all else.
import type { MatchEvent } from "../wire/event";
import { TICKS_PER_SECOND } from "../wire/world";

/** A scenario's signals are few, and each matters. */
export const SCENARIO_ID = "scenario";

export class Chatter {
  private readonly lastTicks = new Map<string, number>();

  constructor(private readonly quietSeconds: number) {}

  /** False for a signal whose sender had one let through within the quiet time. */
  isNews(event: MatchEvent): boolean {
    if (event.type !== "signal" || event.fromId === SCENARIO_ID) return true;
    const ticksSince = event.tick - (this.lastTicks.get(event.fromId) ?? -Infinity);
    if (ticksSince >= 0 && ticksSince < this.quietSeconds * TICKS_PER_SECOND) return false;
    this.lastTicks.set(event.fromId, event.tick);
    return true;
  }
}
