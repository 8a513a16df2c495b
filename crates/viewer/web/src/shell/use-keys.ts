// Shortcuts that work anywhere on a page, except where the key already has a use.
import { useLayoutEffect, useRef } from "preact/hooks";

export function isKeySpokenFor(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  if (!(event.target instanceof Element)) return false;
  const typing = "dialog, textarea, select, input:not([type=range], [type=checkbox])";
  if (event.target.closest(typing)) return true;
  const isActivating = event.key === " " || event.key === "Enter";
  return isActivating && event.target.closest("button, a, summary, [type=checkbox]") !== null;
}

/** The bindings' keys are values of `KeyboardEvent.key`, in lower case. */
export function useKeys(bindings: Record<string, (() => unknown) | undefined>): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const bound = latest.current[event.key.toLowerCase()];
      if (!bound || isKeySpokenFor(event)) return;
      event.preventDefault();
      bound();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
