// What the lobby lists. It is kept in the address, so Back, a reload and a link return to it.
import { wholeNumberIn } from "../net/query";
import { hashOf, useRoute } from "../shell/route";

/** The server's limit. */
export const MOST_SEARCH_CHARACTERS = 128;

/** An empty one lets everything through. */
export interface Filters {
  player: string;
  arena: string;
  league: string;
}

export interface LobbyAddress extends Filters {
  /** How many open arenas are shown, if more were asked for. */
  arenas: number | undefined;
  showsReserved: boolean;
  /** How far back the finished matches were paged, in milliseconds since 1970. */
  since: number | undefined;
}

function read(query: URLSearchParams): LobbyAddress {
  const text = (name: string) => searchText(query.get(name) ?? "");
  return {
    player: text("player"),
    arena: text("arena"),
    league: text("league"),
    arenas: wholeNumberIn(query, "arenas"),
    showsReserved: query.has("reserved"),
    since: wholeNumberIn(query, "since"),
  };
}

function hashFor(address: LobbyAddress): string {
  return hashOf("", {
    player: address.player || undefined,
    arena: address.arena || undefined,
    league: address.league || undefined,
    arenas: address.arenas?.toString(),
    reserved: address.showsReserved ? "1" : undefined,
    since: address.since?.toString(),
  });
}

export const useLobbyAddress = () => read(useRoute().query);

/** It replaces the address, so that Back does not go through every letter typed. */
export function changeAddress(change: Partial<LobbyAddress>): void {
  // The last change may not have been rendered yet, so this starts from the address itself.
  const query = new URLSearchParams(location.hash.replace(/^[^?]*/, ""));
  location.replace(hashFor({ ...read(query), ...change }));
}

export const searchText = (typed: string) =>
  typed.slice(0, MOST_SEARCH_CHARACTERS).trim().toWellFormed();

/** As on the server, only ASCII letters have no case. */
export function contains(name: string, wanted: string): boolean {
  const folded = (text: string) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
  return folded(name).includes(folded(wanted));
}
