// Whether an arena takes players, and in words why not, or what its start waits for.
import { counted } from "../hud/wording";
import type { ArenaSummary } from "../wire/api";

const isPastJoining = ({ state, mode }: ArenaSummary) =>
  state.phase === "ended" || (state.phase !== "lobby" && mode !== "sandbox");

/** The `state` may be fresher than the rest, as it is on a page with the arena's stream. */
export const isJoinable = (arena: ArenaSummary) => arena.joinable && !isPastJoining(arena);

export function whyNoSeat(arena: ArenaSummary): string {
  const { state, players, maxPlayers } = arena;
  if (state.phase === "ended") return "No joining: the match is over.";
  if (isPastJoining(arena)) return "No joining: the match has started.";
  return `No joining: ${players.length >= maxPlayers ? "every seat is taken" : "the seats are reserved"}.`;
}

/** `seconds` is the time to the start, if that is set. */
export function startOf(arena: ArenaSummary, seconds: number | undefined): string {
  const { autoStart, minPlayers, players } = arena;
  if (seconds !== undefined) return `Starts in ${Math.ceil(seconds)} s`;
  if (!autoStart) return "Waiting for the host to start it";
  const missing = minPlayers - players.length;
  // Reserved seats are listed before their players have come.
  if (missing <= 0) return "Waiting for the players to connect";
  return `Waiting for ${counted(missing, players.length > 0 ? "more player" : "player")}`;
}
