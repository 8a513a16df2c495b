// Holds a list as it is while a change to it would move something under the pointer.
import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";

/** How far down the window the pointer is. A finger may come down anywhere. */
let reach = (): number => (matchMedia("(hover: none)").matches ? innerHeight : -Infinity);

function follow({ pointerType, clientY }: PointerEvent): void {
  reach = () => (pointerType === "mouse" ? clientY : innerHeight);
}
addEventListener("pointerover", follow, { passive: true });
addEventListener("pointermove", follow, { passive: true });
addEventListener("pointerout", ({ pointerType, relatedTarget }) => {
  if (pointerType === "mouse" && !relatedTarget) reach = () => -Infinity;
});

/** A list that grows or shrinks also moves all that is under it on the page. */
function isInUse(list: HTMLElement): boolean {
  const hasAttention = list.querySelector("dialog, .cards :focus-visible") !== null;
  return hasAttention || reach() >= list.getBoundingClientRect().top;
}

interface Held<Value> {
  /** For the element that shows the list. */
  ref: RefObject<HTMLElement | null>;
  value: Value | undefined;
  /** Takes the fresh value, wherever the pointer is. */
  update: () => void;
}

/**
 * Gives `fresh`, unless the list is in use. Then it gives what `mend` makes of its last value, in
 * which nothing should have moved. While `fresh` is undefined, nothing is held.
 */
export function useHeld<Value>(
  fresh: Value | undefined,
  mend: (held: Value, fresh: Value) => Value,
): Held<Value> {
  const ref = useRef<HTMLElement>(null);
  const held = useRef<Value | undefined>(undefined);
  const [, setUpdates] = useState(0);
  const last = held.current;
  held.current = fresh && last && ref.current && isInUse(ref.current) ? mend(last, fresh) : fresh;
  const update = () => {
    held.current = undefined;
    setUpdates((count) => count + 1);
  };
  return { ref, value: held.current, update };
}
