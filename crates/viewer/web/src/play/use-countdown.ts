// Counts down from a time that the server gave.
import { useEffect, useState } from "preact/hooks";

const INTERVAL_MS = 200;

/** The whole seconds left. It starts again with each new `reply`, which is what gave `seconds`. */
export function useCountdown(seconds: number | undefined, reply: unknown, isRunning = true) {
  const [passed, setPassed] = useState({ reply, seconds: 0 });
  const isCounting = isRunning && seconds !== undefined;
  useEffect(() => {
    if (!isCounting) return;
    const startMs = performance.now();
    const count = () => setPassed({ reply, seconds: (performance.now() - startMs) / 1000 });
    const timer = setInterval(count, INTERVAL_MS);
    return () => clearInterval(timer);
  }, [reply, isCounting]);
  if (seconds === undefined) return undefined;
  return Math.max(0, Math.ceil(seconds - (passed.reply === reply ? passed.seconds : 0)));
}
