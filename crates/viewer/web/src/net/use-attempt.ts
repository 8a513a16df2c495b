// The state of a request that the user set off: under way, or failed and why.
import { useState } from "preact/hooks";
import { messageOf } from "./api";

export function useAttempt() {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const attempt = (work: () => Promise<unknown>) => {
    setBusy(true);
    setFailure(undefined);
    work()
      .catch((error: unknown) => setFailure(messageOf(error)))
      .finally(() => setBusy(false));
  };
  return { attempt, isBusy, failure };
}
