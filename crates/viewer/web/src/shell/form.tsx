// A form whose submission is a request, with its button and its failure.
import type { ComponentChildren } from "preact";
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
  onChoice?: (option: string) => void;
}

export function Choice({ label, name, unset, options, onChoice }: ChoiceProps) {
  return (
    <label>
      <span>{label}</span>
      <select name={name} onChange={(event) => onChoice?.(event.currentTarget.value)}>
        {unset && <option value="">{unset}</option>}
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}
