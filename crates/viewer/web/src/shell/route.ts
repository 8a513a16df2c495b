// The part of the address after `#`: a view's name, and its query.
import { useEffect, useState } from "preact/hooks";
import { ROOT } from "../net/root";

export interface Route {
  view: string;
  query: URLSearchParams;
}

type Query = Record<string, string | undefined>;

export function hashOf(view: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${encodeURIComponent(value).replaceAll("%2F", "/")}`,
  );
  return `#/${view}${pairs.length > 0 ? "?" : ""}${pairs.join("&")}`;
}

export function watchLink(arenaId: string, token?: string): string {
  const query = token ? `?token=${encodeURIComponent(token)}` : "";
  return `${ROOT}/watch/${encodeURIComponent(arenaId)}${query}`;
}

export const LOBBY_LINK = `${ROOT}/`;
export const replayLink = (src: string) => `${LOBBY_LINK}${hashOf("replay", { src })}`;

/** A join code goes after the `#`, which no server or proxy is sent. */
export const playLink = (arenaId: string, joinCode?: string) =>
  `${LOBBY_LINK}${hashOf("play", { arena: arenaId, code: joinCode })}`;

export function useRoute(): Route {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = () => setHash(location.hash);
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  const [, view = "", query] = /^#\/([^?]*)\??(.*)$/.exec(hash) ?? [];
  return { view, query: new URLSearchParams(query) };
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · tickpit`;
  }, [title]);
}
