// Gets a replay from the server or from a file, and reads it.
import { useEffect, useState } from "preact/hooks";
import { isBarred, isOutage, request, RETRY_MS } from "../net/api";
import { withoutRoot } from "../net/root";
import type { Rerun } from "./pages";
import { readRecording, type Recording } from "./recording";
import { BadReplay, MAX_FILE_BYTES, TOO_LARGE } from "./unpack";

/** `ownToken` goes first, since a seat's token brings that seat's drawings. */
async function download(src: string, ownToken: string | undefined, hostToken: string | undefined) {
  const url = new URL(src, location.origin);
  if (url.origin !== location.origin) {
    throw new BadReplay(
      "A link opens only this server’s replays. Download the file and open that.",
    );
  }
  const path = withoutRoot(url.pathname);
  const fetchWith = async (token?: string) => ({
    file: await (await request(path + url.search, { token })).blob(),
    rerun: { path: path.replace(/\/replay$/, ""), token },
  });
  if (!path.startsWith("/api/")) return fetchWith();
  return fetchWith(ownToken ?? hostToken).catch((error: unknown) => {
    // Some replays are for the host alone, who may have come here from a seat.
    if (isBarred(error) && ownToken && hostToken) return fetchWith(hostToken);
    throw error;
  });
}

interface Loading {
  recording?: Recording;
  rerun?: Rerun | undefined;
  share?: number;
  failure?: unknown;
  isLost?: boolean;
}

export function useRecording(
  source: File | string | undefined,
  ownToken: string | undefined,
  hostToken: string | undefined,
): Loading {
  const [state, setState] = useState<Loading>({});
  useEffect(() => {
    setState({});
    if (source === undefined) return;
    const stop = new AbortController();
    const report = (next: Loading) => stop.signal.aborted || setState(next);
    const read = async () => {
      const { file, rerun } =
        typeof source === "string" ? await download(source, ownToken, hostToken) : { file: source };
      if (file.size > MAX_FILE_BYTES) throw new BadReplay(TOO_LARGE);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const recording = await readRecording(bytes, (share) => report({ share }), stop.signal);
      report({ recording, rerun });
    };
    const load = () => {
      if (stop.signal.aborted) return;
      read().catch((failure: unknown) => {
        // A replay that is still being written counts as an outage too.
        const isFinal =
          typeof source !== "string" || failure instanceof BadReplay || !isOutage(failure);
        report(isFinal ? { failure } : { isLost: true });
        if (!isFinal) setTimeout(load, RETRY_MS);
      });
    };
    load();
    return () => stop.abort();
  }, [source, ownToken, hostToken]);
  return state;
}
