// A paged list of matches, from the latest back to a given time, kept fresh and with no gaps.
import { useCallback } from "preact/hooks";
import { withQuery } from "./query";
import { useResource, type Get, type Resource } from "./use-resource";

/** A page shows no more than this, whatever its address asks for. */
export const MOST_SHOWN = 1000;
const MOST_PER_REQUEST = 200;

interface Listed {
  sessionId: string;
}

/** The start of the server's list. */
export interface History<Match> {
  matches: Match[];
  nextCursor?: string | undefined;
}

export interface Listing<Match> {
  pageSize: number;
  refreshMs: number;
  /** The time by which the server sorts them. */
  timeOf: (match: Match) => number;
  /** Whether a match that has been read must be read again. */
  canChange?: (match: Match) => boolean;
}

export interface ShownPart<Match> {
  matches: Match[];
  hasEarlier: boolean;
  /** The `since` that shows one page more. Undefined until that page has loaded. */
  earlierSince: number | undefined;
}

/** One page, or all matches from the time `since` on. */
export function shownPart<Match>(
  { pageSize, timeOf }: Listing<Match>,
  { matches, nextCursor }: History<Match>,
  since: number | undefined,
): ShownPart<Match> {
  const paged = matches.findLastIndex((match) => timeOf(match) >= (since ?? Infinity)) + 1;
  const count = Math.min(Math.max(paged, pageSize), MOST_SHOWN);
  const nextPage = matches.slice(count, count + pageSize);
  return {
    matches: matches.slice(0, count),
    hasEarlier: nextPage.length > 0 || nextCursor !== undefined,
    earlierSince: nextPage.length > 0 ? Math.min(...nextPage.map(timeOf)) : undefined,
  };
}

/** Loads what `shownPart` shows, and the page after it. `listing` must be a constant. */
export function useHistory<Match extends Listed>(
  listing: Listing<Match>,
  path: string,
  token: string | undefined,
  since: number | undefined,
): Resource<History<Match>> {
  const loader = useCallback(
    (route: string, get: Get, last: History<Match> | undefined) =>
      load(listing, since, last, (query) => get(withQuery(route, query))),
    [listing, since],
  );
  return useResource(path, token, listing.refreshMs, loader);
}

/** Follows the cursors from the top until it meets the `known` list, whose rest it then takes. */
async function load<Match extends Listed>(
  listing: Listing<Match>,
  since: number | undefined,
  known: History<Match> | undefined,
  getPage: (query: Record<string, string>) => Promise<History<Match>>,
): Promise<History<Match>> {
  const { pageSize, canChange = () => false } = listing;
  const lacking = (list: History<Match>) =>
    shownPart(listing, list, since).matches.length + pageSize - list.matches.length;
  // A list that is left open grows at its top, so one that has grown too long is loaded afresh.
  const reusable = known && known.matches.length <= 2 * MOST_SHOWN ? known : { matches: [] };

  let list = await getPage({ limit: String(2 * pageSize) });
  while (list.nextCursor !== undefined && lacking(list) > 0) {
    const rest = matchesAfter(list, reusable);
    const isDeep = lacking(list) >= pageSize && since !== undefined;
    const limit = String(isDeep ? MOST_PER_REQUEST : pageSize);
    const next =
      rest.length > 0 && !rest.some(canChange)
        ? { ...reusable, matches: rest }
        : await getPage({ limit, cursor: list.nextCursor });
    list = { ...next, matches: [...list.matches, ...next.matches] };
  }
  return list;
}

/** The matches that `other` has after the last one of `list`. None if it lacks that one. */
export function matchesAfter<Match extends Listed>(list: History<Match>, other: History<Match>) {
  const lastId = list.matches.at(-1)?.sessionId;
  const at = other.matches.findIndex(({ sessionId }) => sessionId === lastId);
  return at < 0 ? [] : other.matches.slice(at + 1);
}
