// How far behind a match its public spectators are.
import type { ArenaSummary } from "../wire/api";

/** In seconds. A token that opens the arena has no delay. */
export function delayFor(arena: ArenaSummary, token: string | undefined): number {
  return token === undefined && arena.spectators === "public" ? arena.spectatorDelaySeconds : 0;
}

/** Whether a visitor with no token can see the world yet. */
export function isShownToPublic({ spectators, spectatorDelaySeconds, state }: ArenaSummary) {
  const hasRunLongEnough = state.phase === "ended" || state.timeSeconds >= spectatorDelaySeconds;
  return spectators === "public" && hasRunLongEnough;
}

export function DelayChip({ seconds }: { seconds: number }) {
  return seconds > 0 ? <span class="chip delay">{seconds} s behind</span> : null;
}
