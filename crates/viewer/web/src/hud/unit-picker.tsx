// Picks a unit from a list, or with `[` and `]`.
import { useLayoutEffect, useRef } from "preact/hooks";
import { useKeys } from "../shell/use-keys";
import type { Entrant } from "./standings";

interface Props {
  entrants: Entrant[];
  pickedId: string | undefined;
  /** Whether it may be left with no unit. */
  isOptional: boolean;
  onPick: (id: string | undefined) => void;
}

/** A pick may replace the whole screen. The new list takes the focus, so the arrows go on working. */
let isHandingOverFocus = false;

export function UnitPicker({ entrants, pickedId, isOptional, onPick }: Props) {
  const index = entrants.findIndex(({ id }) => id === pickedId);
  const ref = useRef<HTMLSelectElement>(null);
  useLayoutEffect(() => {
    const list = ref.current;
    if (isHandingOverFocus) list?.focus();
    return () => {
      isHandingOverFocus = document.activeElement === list;
      queueMicrotask(() => (isHandingOverFocus = false));
    };
  }, []);
  useKeys({
    "]": () => onPick(entrants[(index + 1) % entrants.length]?.id),
    "[": () => onPick(entrants.at(Math.max(index, 0) - 1)?.id),
    escape: isOptional ? () => onPick(undefined) : undefined,
  });
  return (
    <select
      ref={ref}
      class="unit-picker"
      aria-label="Picked unit"
      value={pickedId ?? ""}
      onChange={(event) => onPick(event.currentTarget.value || undefined)}
    >
      {(isOptional || index < 0) && <option value="">No unit picked</option>}
      {entrants.map(({ id, gaii, team }) => (
        <option key={id} value={id}>
          {team ? `${gaii} (${team})` : gaii}
        </option>
      ))}
    </select>
  );
}
