// The state of a request that the user set off: under way, or failed and why.
import { useCallback, useEffect, useState } from "preact/hooks";
import { Refusal, request, sentenceOf, Unreachable } from "./api";

const PROBE_MS = 2000;

/** A failure that an outage caused goes by itself when the server is back. */
export function useAttempt() {
  const [isBusy, setBusy] = useState(false);
  const [failed, setFailed] = useState<{ error: unknown }>();
  const dismiss = useCallback(() => setFailed(undefined), []);
  useEffect(() => failed && whenServerIsBack(failed.error, dismiss), [failed, dismiss]);
  const attempt = (work: () => Promise<unknown>) => {
    setBusy(true);
    dismiss();
    work()
      .catch((error: unknown) => setFailed({ error }))
      .finally(() => setBusy(false));
  };
  return { attempt, isBusy, failure: failed && sentenceOf(failed.error), dismiss };
}

/** Returns the way to stop waiting, if the error may have come from an outage. */
function whenServerIsBack(error: unknown, onBack: () => void): (() => void) | undefined {
  // A 5xx is a proxy's word for an outage, or else a ready server's refusal, which must stay.
  let wasAway = error instanceof Unreachable;
  if (!wasAway && !(error instanceof Refusal && error.status >= 500)) return undefined;
  let isWanted = true;
  const probe = () => {
    request("/readyz?exclude=load", { signal: AbortSignal.timeout(5 * PROBE_MS) }).then(
      () => isWanted && wasAway && onBack(),
      () => {
        wasAway = true;
        if (isWanted) timer = setTimeout(probe, PROBE_MS);
      },
    );
  };
  // After the shortest of outages, there is still time to read that the request failed.
  let timer = setTimeout(probe, wasAway ? PROBE_MS : 0);
  return () => {
    isWanted = false;
    clearTimeout(timer);
  };
}
