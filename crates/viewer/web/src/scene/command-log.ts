// A unit's recent commands with their results, and the debug drawing that is in force.
import type { ActionResult, Debug, Execute } from "../wire/command";
import { TICKS_PER_SECOND } from "../wire/world";

const KEPT_COMMANDS = 200;
/** A busy bot sends those in ten seconds, so its failures are kept for longer. */
const KEPT_FAILURES = 200;
const DEBUG_TICKS = 2 * TICKS_PER_SECOND;

export interface LoggedCommand extends Execute {
  results: ActionResult[];
}

export const hasFailed = ({ results }: LoggedCommand) =>
  results.some(({ outcome }) => outcome !== "ok");

/** The log, oldest first, after more commands and results. Either of a pair may come first. */
export function extendLog(
  log: LoggedCommand[],
  commands: Execute[],
  results: ActionResult[],
): LoggedCommand[] {
  if (commands.length === 0 && results.length === 0) return log;
  const added = commands.map((command) => ({ ...command, results: [] }));
  const all = [...log, ...added];
  const earlier = all.slice(0, -KEPT_COMMANDS).filter(hasFailed).slice(-KEPT_FAILURES);
  const latest = all.slice(-KEPT_COMMANDS).map((command) => {
    const own = results.filter((result) => result.commandId === command.commandId);
    return own.length > 0 ? { ...command, results: [...command.results, ...own] } : command;
  });
  return [...earlier, ...latest];
}

/** The newest `debug` lasts while its command is the latest, and otherwise for two seconds. */
export function debugInForce(log: LoggedCommand[], tick: number): Debug | undefined {
  const newest = log.findLast((command) => command.debug);
  if (!newest) return undefined;
  return newest === log.at(-1) || tick - newest.tick <= DEBUG_TICKS ? newest.debug : undefined;
}
