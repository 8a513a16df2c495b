// Tells a state that lasts from one that passes too quickly to show.
import { useEffect, useState } from "preact/hooks";

const LASTING_MS = 200;

/** Whether `state` is set, and has stayed the same for a moment. */
export function useLasting(state: string | false): boolean {
  const [lasted, setLasted] = useState<string>();
  useEffect(() => {
    if (state === false) return;
    const timer = setTimeout(() => setLasted(state), LASTING_MS);
    return () => {
      clearTimeout(timer);
      setLasted(undefined);
    };
  }, [state]);
  return lasted === state;
}
