// Gets a replay from the server or from a file, and says what is wrong if it cannot be played.
import { useEffect, useState } from "preact/hooks";
import { messageOf, Refusal, request } from "../net/api";
import { withoutRoot } from "../net/root";
import { KeyForm, useAccount } from "../shell/account";
import { ConnectionBanner, Failure, Notice } from "../shell/notice";
import { FilePicker } from "./file-picker";
import { lentToken } from "./lent-token";
import { readRecording, type Recording } from "./recording";
import { ReplayScreen } from "./replay-screen";
import { BadReplay, MAX_FILE_BYTES, TOO_LARGE } from "./unpack";

const RETRY_MS = 1500;

async function download(
  src: string,
  hostToken: string | undefined,
  key: string | undefined,
): Promise<Blob> {
  const url = new URL(src, location.origin);
  if (url.origin !== location.origin) {
    throw new BadReplay(
      "A link opens only this server’s replays. Download the file and open that.",
    );
  }
  const path = withoutRoot(url.pathname) + url.search;
  const fetchWith = async (token?: string) => (await request(path, { token })).blob();
  if (!path.startsWith("/api/")) return fetchWith();
  const lent = lentToken(src) ?? key;
  return fetchWith(lent ?? hostToken).catch((error: unknown) => {
    // Some replays are for the host alone, who may have come here from a seat.
    const isForbidden = error instanceof Refusal && error.status === 403;
    if (isForbidden && lent && hostToken) return fetchWith(hostToken);
    throw error;
  });
}

interface Loading {
  recording?: Recording;
  share?: number;
  failure?: string;
  /** The status with which the server refused it. */
  status?: number | undefined;
  isLost?: boolean;
}

function useRecording(
  source: File | string | undefined,
  token: string | undefined,
  key: string | undefined,
): Loading {
  const [state, setState] = useState<Loading>({});
  useEffect(() => {
    setState({});
    if (source === undefined) return;
    const stop = new AbortController();
    const report = (next: Loading) => stop.signal.aborted || setState(next);
    const read = async () => {
      const file = typeof source === "string" ? await download(source, token, key) : source;
      if (file.size > MAX_FILE_BYTES) throw new BadReplay(TOO_LARGE);
      const bytes = new Uint8Array(await file.arrayBuffer());
      report({ recording: await readRecording(bytes, (share) => report({ share }), stop.signal) });
    };
    const load = () => {
      if (stop.signal.aborted) return;
      read().catch((error: unknown) => {
        // A 503 also stands for a replay that is still being written.
        const isRefused = error instanceof Refusal && error.status < 502;
        const isFinal = typeof source !== "string" || error instanceof BadReplay || isRefused;
        const status = isRefused ? error.status : undefined;
        report(isFinal ? { failure: messageOf(error), status } : { isLost: true });
        if (!isFinal) setTimeout(load, RETRY_MS);
      });
    };
    load();
    return () => stop.abort();
  }, [source, token, key]);
  return state;
}

interface Props {
  query: URLSearchParams;
  file: File | undefined;
  token: string | undefined;
  onFile: (file: File) => void;
}

export function ReplayPage({ query, file, token, onFile }: Props) {
  const source = query.get("src") ?? file;
  const key = useAccount()?.key;
  const { recording, share, failure, status, isLost } = useRecording(source, token, key);
  if (recording) return <ReplayScreen recording={recording} query={query} />;
  if (source && !failure) {
    return (
      <Notice title="Opening the replay">
        <progress aria-label="Unpacked" value={share ?? 0} />
        <ConnectionBanner isLost={isLost} />
      </Notice>
    );
  }
  return (
    <Notice title={failure ? "This cannot be played" : "Open a replay"}>
      <Failure message={failure} />
      {status === 404 && <p>The server may have deleted this replay.</p>}
      {(status === 401 || (status === 403 && key)) && (
        <>
          <p>If your account played this match, its key opens the replay.</p>
          <KeyForm />
        </>
      )}
      <p>Drop a replay file on this page, or pick one. It stays in your browser.</p>
      <FilePicker onFile={onFile} />
    </Notice>
  );
}
