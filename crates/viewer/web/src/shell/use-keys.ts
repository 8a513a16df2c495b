// Shortcuts that work anywhere on a page, except where the key already has a use.
import { useLayoutEffect, useRef } from "preact/hooks";

const TYPING = "dialog, textarea, form select, input:not([type=range], [type=checkbox])";
const PRESSABLE = "button, a, summary, select, [type=checkbox]";
const LIST_KEYS = /^(Arrow|Page|Home$|End$)/;

/**
 * A click leaves the focus on a control that the user is done with, while Tab puts it on one that
 * they mean to press. `:focus-visible` cannot tell which, since any key turns it on.
 */
let isFocusFromPointer = false;

function noteFocusSource(event: PointerEvent | KeyboardEvent): void {
  // A dialog gives the focus back as it found it.
  if (event.target instanceof Element && event.target.closest("dialog")) return;
  if (event.type === "pointerdown") isFocusFromPointer = true;
  else if ("key" in event && event.key === "Tab") isFocusFromPointer = false;
}
addEventListener("pointerdown", noteFocusSource, { capture: true });
addEventListener("keydown", noteFocusSource, { capture: true });

const isPressing = ({ key }: KeyboardEvent) => key === " " || key === "Enter";

/** Takes a key for a shortcut. False if the browser or the control in focus has a use for it. */
export function claimKey(event: KeyboardEvent): boolean {
  if (event.ctrlKey || event.metaKey || event.altKey) return false;
  const { target } = event;
  if (target instanceof HTMLElement) {
    if (target.closest(TYPING)) return false;
    if (target.matches("select") && LIST_KEYS.test(event.key)) return false;
    if (isPressing(event) && target.closest(PRESSABLE)) {
      if (!isFocusFromPointer) return false;
      // Or it would get a focus ring, and some browsers would press it when the key comes up.
      target.blur();
    }
  }
  event.preventDefault();
  return true;
}

/** The bindings' keys are values of `KeyboardEvent.key`, in lower case. */
export function useKeys(bindings: Record<string, (() => unknown) | undefined>): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const bound = latest.current[event.key.toLowerCase()];
      if (bound && claimKey(event)) bound();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
