// The host's token: taken from the link that `serve` prints or from a field, and kept in the browser.
import { useEffect, useState } from "preact/hooks";
import { identify } from "../net/identify";
import { ROOT } from "../net/root";

/** Servers under different prefixes of one origin share the storage, and not the token. */
const KEY = `tickpit.hostToken${ROOT}`;

export interface Host {
  token: string | undefined;
  /** Why a token that was kept, or came in a link, was dropped. */
  notice: string | undefined;
  signIn: (token: string) => Promise<void>;
  signOut: () => void;
}

/** Moves a token out of the address bar, where it would show on a big screen and stay in history. */
function currentToken(): string | undefined {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked && location.hash.startsWith("#token=")) {
    localStorage.setItem(KEY, linked);
    history.replaceState(null, "", location.pathname + location.search);
  }
  return localStorage.getItem(KEY) ?? undefined;
}

async function isHostToken(token: string): Promise<boolean> {
  return (await identify(token))?.role === "host";
}

/** `hasApi` is false on a page that may come from `tickpit replay view`, which cannot check. */
export function useHost(hasApi: boolean): Host {
  const [token, setToken] = useState(currentToken);
  const [notice, setNotice] = useState<string>();

  useEffect(() => {
    const update = () => setToken(currentToken());
    addEventListener("hashchange", update);
    addEventListener("storage", update);
    return () => {
      removeEventListener("hashchange", update);
      removeEventListener("storage", update);
    };
  }, []);

  useEffect(() => {
    if (!token || !hasApi) return;
    isHostToken(token).then(
      (isHost) => {
        if (isHost || localStorage.getItem(KEY) !== token) return;
        localStorage.removeItem(KEY);
        setToken(undefined);
        setNotice("This server has another host token, so you are signed out.");
      },
      // While the server is away the token may still be good, and each page shows the outage.
      () => undefined,
    );
  }, [token, hasApi]);

  return {
    token,
    notice: token ? undefined : notice,
    async signIn(candidate) {
      if (!(await isHostToken(candidate))) throw new Error("That is not this server's host token.");
      localStorage.setItem(KEY, candidate);
      setNotice(undefined);
      setToken(candidate);
    },
    signOut() {
      localStorage.removeItem(KEY);
      setToken(undefined);
    },
  };
}
