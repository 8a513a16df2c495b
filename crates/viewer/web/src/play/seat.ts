// This tab's seats. They outlive a reload, and another tab does not take them over.
import { arenaPath, call } from "../net/api";
import type { SignalMark } from "../scene/signal-marks";
import { playLink } from "../shell/route";
import type { Seat } from "../wire/api";
import type { Schemas } from "../wire/schemas";

const NAME_KEY = "tickpit.name";
const keyOf = (arenaId: string) => `tickpit.seat ${arenaId}`;
const marksKeyOf = (arenaId: string) => `tickpit.signalMarks ${arenaId}`;

export type PlayRequest = Schemas["PlayRequest"];

export interface KeptSeat extends Seat {
  /** What a friend needs to join the same arena. */
  joinCode?: string | undefined;
  /** The request that gave this seat, if it came from quick play. */
  request?: PlayRequest | undefined;
}

/** The server may number a name that is taken, so it is the typed one that is remembered. */
async function takeSeat(path: string, body: { gaii: string }, more: Partial<KeptSeat>) {
  const options = { method: "POST", body: { ...body, renameIfTaken: true } };
  const seat = { ...more, ...(await call<KeptSeat>(path, options)) };
  sessionStorage.setItem(keyOf(seat.arenaId), JSON.stringify(seat));
  localStorage.setItem(NAME_KEY, body.gaii);
  return seat;
}

/** Takes a seat in whichever arena the server finds or opens, and goes there. */
export async function quickPlay(request: PlayRequest): Promise<void> {
  const seat = await takeSeat("/api/play", request, { request });
  location.assign(playLink(seat.arenaId));
}

export function joinArena(arenaId: string, request: Schemas["JoinRequest"]): Promise<KeptSeat> {
  return takeSeat(`${arenaPath(arenaId)}/players`, request, { joinCode: request.joinCode });
}

export function seatIn(arenaId: string): KeptSeat | undefined {
  const kept = sessionStorage.getItem(keyOf(arenaId));
  return kept ? (JSON.parse(kept) as KeptSeat) : undefined;
}

export function forgetSeat(arenaId: string): void {
  sessionStorage.removeItem(keyOf(arenaId));
  sessionStorage.removeItem(marksKeyOf(arenaId));
}

/** The server does not send a signal again after a reload, and a stage may depend on it. */
export function keepSignalMarks(arenaId: string, marks: SignalMark[]): void {
  sessionStorage.setItem(marksKeyOf(arenaId), JSON.stringify(marks));
}

export function keptSignalMarks(arenaId: string): SignalMark[] {
  return JSON.parse(sessionStorage.getItem(marksKeyOf(arenaId)) ?? "[]") as SignalMark[];
}

export function lastName(): string {
  return localStorage.getItem(NAME_KEY) ?? "builder";
}
