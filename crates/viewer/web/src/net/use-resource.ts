// Keeps a component supplied with a route's reply, through outages.
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { call, Refusal, RETRY_MS } from "./api";

const PATIENCE_MS = 10_000;
const TOO_MANY_REQUESTS = 429;

export interface Resource<Data> {
  /**
   * The latest that came. It stays while the server is away, and after a refusal. It goes at once
   * when the path or the token changes.
   */
  data?: Data | undefined;
  refusal?: Refusal;
  isLost?: boolean;
  refresh: () => void;
}

/** Fetches one route with the resource's token. */
export type Get = <Reply>(path: string) => Promise<Reply>;

/** Makes the data from one reply or several. `last` is what it made before. */
export type Loader<Data> = (path: string, get: Get, last: Data | undefined) => Promise<Data>;

type Outcome<Data> = Omit<Resource<Data>, "refresh">;

const loadOnce = <Data>(path: string, get: Get) => get<Data>(path);

/**
 * Fetches `path`, if there is one, and again every `everyMs` while the page is in view.
 * A new `loader` loads again, so it must be the same function from one render to the next.
 */
export function useResource<Data>(
  path: string | undefined,
  token?: string,
  everyMs?: number,
  loader: Loader<Data> = loadOnce,
): Resource<Data> {
  const source = JSON.stringify([path, token]);
  const kept = useRef<{ source: string; outcome: Outcome<Data> }>({ source, outcome: {} });
  if (kept.current.source !== source) kept.current = { source, outcome: {} };
  const [, redraw] = useState<Outcome<Data>>();
  const [round, setRound] = useState(0);

  useEffect(() => {
    if (path === undefined) return;
    // A reply that comes after a change of source goes to a place that nobody reads.
    const place = kept.current;
    const stop = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const get: Get = (route) => {
      stop.signal.throwIfAborted();
      return call(route, { token, signal: AbortSignal.timeout(PATIENCE_MS) });
    };
    const again = (ms: number | undefined) => {
      if (ms !== undefined) timer = setTimeout(() => (document.hidden ? again(ms) : load()), ms);
    };
    const settle = (outcome: Outcome<Data>) => {
      if (stop.signal.aborted) return;
      redraw((place.outcome = outcome));
      again(outcome.isLost ? RETRY_MS : everyMs);
    };
    const load = () => {
      const last = place.outcome.data;
      loader(path, get, last).then(
        (data) => settle({ data }),
        (error: unknown) =>
          settle(isFinal(error) ? { data: last, refusal: error } : { data: last, isLost: true }),
      );
    };
    load();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [path, token, everyMs, loader, round]);

  const refresh = useCallback(() => setRound((count) => count + 1), []);
  return { ...kept.current.outcome, refresh };
}

/** Whether asking again would get the same answer. */
function isFinal(error: unknown): error is Refusal {
  return error instanceof Refusal && error.status < 500 && error.status !== TOO_MANY_REQUESTS;
}
