// Which of the open arenas the lobby lists, and in what order.
import { seatIn } from "../play/seat";
import type { ArenaSummary } from "../wire/api";
import { contains, type Filters } from "./address";

/** So few reserved arenas crowd nothing out, and are listed with the rest. */
const FEW = 3;

export interface Entry {
  arena: ArenaSummary;
  /** It is listed only on request. */
  isSetAside: boolean;
  /** It has gone from the server, and is kept so that the others stay in their places. */
  isClosed?: boolean;
}

/** A visitor can neither watch it nor join it. A busy league opens hundreds of these. */
function isReserved(arena: ArenaSummary): boolean {
  const { arenaId, invitationOnly, clock } = arena;
  return invitationOnly && clock === "lockstep" && !isHosts(arena) && !seatIn(arenaId);
}

/** Only the host can make such an arena, and strangers' duels must not push it off the page. */
function isHosts({ spectators, autoStart }: ArenaSummary): boolean {
  return spectators === "public" || !autoStart;
}

function placeOf({ arena, isSetAside }: Entry): number {
  const isOver = arena.state.phase === "ended";
  return 4 * Number(isSetAside) + 2 * Number(isOver) + Number(!isHosts(arena));
}

/** The host's come first, and those that have ended last. Otherwise the latest is first. */
export function listArenas(arenas: ArenaSummary[], filters: Filters): Entry[] {
  const found = arenas.filter(
    ({ arenaId, name, players }) =>
      (contains(name, filters.arena) || contains(arenaId, filters.arena)) &&
      (!filters.player || players.some(({ gaii }) => contains(gaii, filters.player))),
  );
  // A search shows all that it finds.
  const setsAside = !filters.player && !filters.arena && found.filter(isReserved).length > FEW;
  return found
    .map((arena) => ({ arena, isSetAside: setsAside && isReserved(arena) }))
    .reverse()
    .sort((a, b) => placeOf(a) - placeOf(b));
}

/** The same entries in the same order, each with the latest that is known of its arena. */
export function refreshInPlace(entries: Entry[], arenas: ArenaSummary[]): Entry[] {
  const byId = new Map(arenas.map((arena) => [arena.arenaId, arena]));
  return entries.map((entry) => {
    const arena = byId.get(entry.arena.arenaId);
    return { ...entry, arena: arena ?? entry.arena, isClosed: !arena };
  });
}
