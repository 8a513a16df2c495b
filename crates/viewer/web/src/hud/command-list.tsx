// A unit's commands with their results, the newest first, under its debug text.
import { useState } from "preact/hooks";
import type { LoggedCommand } from "../scene/command-log";
import type { Action, Debug } from "../wire/command";
import type { Point } from "../wire/world";
import { Section } from "./match-layout";
import { rounded, tickTime } from "./wording";

const SHOWN_COMMANDS = 20;

const UNITS: Record<string, string | undefined> = {
  headingDegrees: "°",
  arcDegrees: "° arc",
  speedMetersPerSecond: " m/s",
  durationSeconds: " s",
  rangeMeters: " m",
  energyAmount: " energy",
  power: " power",
};

type Argument = number | string | Point | Point[];

function describe(key: string, value: Argument): string {
  if (typeof value === "number") return rounded(value) + (UNITS[key] ?? "");
  if (typeof value === "string") return value;
  if (!Array.isArray(value)) return `(${rounded(value.x)}, ${rounded(value.y)})`;
  const shown = value.slice(0, 2).map((point) => describe(key, point));
  return shown.join(" → ") + (value.length > 2 ? ` and ${value.length - 2} more` : "");
}

function argumentsOf(action: Action): string {
  return Object.entries<Argument | undefined>(action)
    .flatMap(([key, value]) => (key === "type" || value === undefined ? [] : describe(key, value)))
    .join(", ");
}

function Command({ command }: { command: LoggedCommand }) {
  return (
    <li title={`Command ${command.commandId}, tick ${command.tick}`}>
      <time>{tickTime(command.tick, 2)}</time>
      <div>
        {command.actions.map((action) => {
          const result = command.results.find(({ type }) => type === action.type);
          return (
            <div key={action.type} class="action">
              <span>
                <b>{action.type}</b> {argumentsOf(action)}
              </span>
              <span class={result?.outcome === "ok" ? "outcome ok" : "outcome"}>
                {result?.outcome}
                {!!result?.energyCost && ` −${rounded(result.energyCost)}`}
              </span>
              {result?.message && <small>{result.message}</small>}
            </div>
          );
        })}
      </div>
    </li>
  );
}

export function CommandList({ log, debug }: { log: LoggedCommand[]; debug?: Debug | undefined }) {
  const [onlyFailures, setOnlyFailures] = useState(false);
  const hasFailed = ({ results }: LoggedCommand) => results.some(({ outcome }) => outcome !== "ok");
  const shown = (onlyFailures ? log.filter(hasFailed) : log).slice(-SHOWN_COMMANDS).reverse();
  const filter = (
    <button
      class="small"
      aria-pressed={onlyFailures}
      onClick={() => setOnlyFailures(!onlyFailures)}
    >
      Only failures
    </button>
  );
  return (
    <Section title="Commands" tools={filter}>
      {debug?.text && (
        <pre class="debug-text" aria-label="Debug text">
          {debug.text}
        </pre>
      )}
      <ol class="commands" tabIndex={0} aria-label="Latest commands">
        {shown.length === 0 && <li class="muted">{onlyFailures ? "None lately." : "None yet."}</li>}
        {shown.map((command) => (
          <Command key={command.commandId} command={command} />
        ))}
      </ol>
    </Section>
  );
}
