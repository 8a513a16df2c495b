// This tab's seats. They outlive a reload, and another tab does not take them over.
import type { Seat } from "../wire/api";

const NAME_KEY = "tickpit.name";
const keyOf = (arenaId: string) => `tickpit.seat ${arenaId}`;

export function keepSeat(seat: Seat): void {
  sessionStorage.setItem(keyOf(seat.arenaId), JSON.stringify(seat));
  localStorage.setItem(NAME_KEY, seat.gaii);
}

export function seatIn(arenaId: string): Seat | undefined {
  const kept = sessionStorage.getItem(keyOf(arenaId));
  return kept ? (JSON.parse(kept) as Seat) : undefined;
}

export function forgetSeat(arenaId: string): void {
  sessionStorage.removeItem(keyOf(arenaId));
}

export function lastName(): string {
  return localStorage.getItem(NAME_KEY) ?? "builder";
}
