// State for panels that a stream feeds faster than anyone can read.
import { useEffect, useMemo, useState } from "preact/hooks";

const INTERVAL_MS = 100;

/** Like `useState`, but it renders at most ten times a second. The last value always shows. */
export function useThrottled<Value>(initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(initial);
  const throttle = useMemo(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let waiting: { value: Value } | undefined;
    const release = () => {
      timer = waiting && setTimeout(release, INTERVAL_MS);
      if (waiting) setValue(waiting.value);
      waiting = undefined;
    };
    return {
      set: (next: Value) => {
        waiting = { value: next };
        if (timer === undefined) release();
      },
      cancel: () => clearTimeout(timer),
    };
  }, []);
  useEffect(() => throttle.cancel, [throttle]);
  return [value, throttle.set];
}
