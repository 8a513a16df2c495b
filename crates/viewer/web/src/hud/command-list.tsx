// A unit's commands with their results, the newest first, under its debug text.
import { useState } from "preact/hooks";
import { hasFailed, type LoggedCommand } from "../scene/command-log";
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

interface CommandProps {
  command: LoggedCommand;
  onSeek: ((tick: number) => void) | undefined;
}

function Command({ command, onSeek }: CommandProps) {
  const time = <time>{tickTime(command.tick, 2)}</time>;
  return (
    <li title={`Command ${command.commandId}, tick ${command.tick}`}>
      {onSeek ? <button onClick={() => onSeek(command.tick)}>{time}</button> : time}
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

/** A unit's failed commands in a whole match, which a replay knows in advance. */
export interface Failures {
  count: number;
  /** The first so many. */
  first(count: number): LoggedCommand[];
  onSeek: (tick: number) => void;
}

interface Props {
  log: LoggedCommand[];
  debug?: Debug | undefined;
  failures?: Failures;
}

export function CommandList({ log, debug, failures }: Props) {
  const [onlyFailures, setOnlyFailures] = useState(false);
  const [mostFailures, setMostFailures] = useState(SHOWN_COMMANDS);
  const ofMatch = onlyFailures ? failures : undefined;
  const listed = onlyFailures ? log.filter(hasFailed) : log;
  const most = onlyFailures ? mostFailures : SHOWN_COMMANDS;
  const shown = ofMatch?.first(most) ?? listed.slice(-most).reverse();
  const count = onlyFailures ? (ofMatch?.count ?? listed.length) : 0;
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
        {shown.length === 0 && (
          <li class="muted">{ofMatch ? "None in this match." : "None yet."}</li>
        )}
        {shown.map((command) => (
          <Command key={command.commandId} command={command} onSeek={ofMatch?.onSeek} />
        ))}
        {count > most && (
          <li class="muted">
            <button onClick={() => setMostFailures(2 * most)}>More of the {count}</button>
          </li>
        )}
      </ol>
    </Section>
  );
}
