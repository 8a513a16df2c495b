// A form whose submission is a request, with its button and its failure.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useAttempt } from "../net/use-attempt";
import { Failure } from "./notice";

/** A field's trimmed text, or undefined if it is empty or absent. */
export type Fields = (name: string) => string | undefined;

interface Props {
  action: string;
  onSubmit: (field: Fields) => Promise<void> | void;
  children?: ComponentChildren;
}

export function Form({ action, onSubmit, children }: Props) {
  const { attempt, isBusy, failure } = useAttempt();
  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        const data = new FormData(event.currentTarget);
        const field: Fields = (name) => {
          const value = data.get(name);
          return (typeof value === "string" && value.trim()) || undefined;
        };
        if (!isBusy) attempt(async () => onSubmit(field));
      }}
    >
      {children}
      <button class="primary" aria-busy={isBusy}>
        {action}
      </button>
      <Failure message={failure} />
    </form>
  );
}

interface ChoiceProps {
  label: string;
  name: string;
  /** The caption of a first option that has no value. */
  unset?: string;
  options: string[];
  /** The words for the options whose values are not shown as they are. */
  captions?: Record<string, string>;
  /** The option that is chosen to begin with, if not the first. */
  initial?: string | undefined;
  onChoice?: (option: string) => void;
}

export function Choice({ label, name, unset, options, captions, initial, onChoice }: ChoiceProps) {
  const [chosen, setChosen] = useState(initial);
  const choose = (option: string) => {
    setChosen(option);
    onChoice?.(option);
  };
  return (
    <label>
      <span>{label}</span>
      <select name={name} value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
        {unset && <option value="">{unset}</option>}
        {options.map((option) => (
          <option key={option} value={option}>
            {captions?.[option] ?? option}
          </option>
        ))}
      </select>
    </label>
  );
}
