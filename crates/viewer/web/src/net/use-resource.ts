// Keeps a component supplied with a route's reply, through outages.
import { useCallback, useEffect, useState } from "preact/hooks";
import { call, Refusal } from "./api";

const RETRY_MS = 1500;
const PATIENCE_MS = 10_000;

export interface Resource<Data> {
  /** The latest that came. It stays while the server is away, and after a refusal. */
  data?: Data | undefined;
  refusal?: Refusal;
  isLost?: boolean;
  refresh: () => void;
}

/** Fetches `path`, if there is one, and again every `everyMs` while the page is in view. */
export function useResource<Data>(
  path: string | undefined,
  token?: string,
  everyMs?: number,
): Resource<Data> {
  const [state, setState] = useState<Omit<Resource<Data>, "refresh">>({});
  const [round, setRound] = useState(0);

  useEffect(() => {
    if (path === undefined) return;
    let isWanted = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const again = (ms: number | undefined) => {
      if (ms !== undefined) timer = setTimeout(() => (document.hidden ? again(ms) : load()), ms);
    };
    const load = () => {
      call<Data>(path, { token, signal: AbortSignal.timeout(PATIENCE_MS) }).then(
        (data) => {
          if (!isWanted) return;
          setState({ data });
          again(everyMs);
        },
        (error: unknown) => {
          if (!isWanted) return;
          const isRefused = error instanceof Refusal && error.status < 500;
          setState(({ data }) => (isRefused ? { data, refusal: error } : { data, isLost: true }));
          again(isRefused ? everyMs : RETRY_MS);
        },
      );
    };
    load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, token, everyMs, round]);

  const refresh = useCallback(() => setRound((count) => count + 1), []);
  return { ...state, refresh };
}
