// The order of the lobby's arenas, and which of them it sets aside.
import { seatIn } from "../play/seat";
import type { ArenaSummary } from "../wire/api";

/** So few reserved arenas crowd nothing out, and are listed with the rest. */
const FEW = 3;

/** A visitor can neither watch it nor join it. A busy league opens hundreds of these. */
function isReserved({ arenaId, invitationOnly, spectators, clock }: ArenaSummary): boolean {
  return invitationOnly && spectators !== "public" && clock === "lockstep" && !seatIn(arenaId);
}

/** Each list has the latest first, and those that have ended last. */
export function listArenas(arenas: ArenaSummary[]) {
  const isOver = (arena: ArenaSummary) => Number(arena.state.phase === "ended");
  const all = arenas.toReversed().sort((a, b) => isOver(a) - isOver(b));
  const reserved = all.filter(isReserved);
  if (reserved.length <= FEW) return { general: all, reserved: [] };
  return { general: all.filter((arena) => !isReserved(arena)), reserved };
}
