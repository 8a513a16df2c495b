// A whole replay, read from its file: the header, the view track, the commands and the result.
import type { LoggedCommand } from "../scene/command-log";
import { DEFAULT_STATS } from "../scene/scene";
import type { MatchResult } from "../wire/api";
import type { ActionResult, Execute } from "../wire/command";
import { TICKS_PER_STEP, type AgentStats } from "../wire/world";
import { BadReplay, DAMAGED, unpack } from "./unpack";
import { countUpTo, ViewTrack } from "./view-track";

const FORMAT_VERSION = 1;

/** Enough for the list of commands, and for a drawing that lasts two seconds. */
const LATEST_COMMANDS = 48;

interface Header {
  formatVersion: number;
  arena: { agentStats?: Partial<AgentStats> };
}

interface Entry {
  header?: Header;
  join?: { id: string };
  reconfigure?: { agentStats?: Partial<AgentStats> };
  end?: MatchResult;
}

type StepCommand = Omit<Execute, "tick"> & { unit: number };

interface Step {
  /** The tick at which it was over. */
  tick: number;
  line: string;
}

export class Recording {
  private readonly failures = new Map<string, ActionResult>();
  /** By player, the ticks of the steps in which a command failed. */
  private readonly failureTicks = new Map<string, number[]>();
  /** For one player: the steps with a command of theirs, and those that have been read. */
  private picked = { playerId: "", steps: [] as Step[], read: new Map<Step, LoggedCommand>() };

  constructor(
    readonly result: MatchResult,
    readonly track: ViewTrack,
    private readonly joinedIds: string[],
    private readonly steps: Step[],
  ) {
    for (const event of track.events) {
      if (event.type !== "action-failed") continue;
      const { playerId, commandId, action, outcome, tick } = event;
      this.failures.set(`${playerId} ${commandId} ${action}`, { commandId, type: action, outcome });
      const ticks = this.failureTicks.get(playerId) ?? [];
      if (ticks.at(-1) !== tick) ticks.push(tick);
      this.failureTicks.set(playerId, ticks);
    }
  }

  failureTicksOf(playerId: string): number[] {
    return this.failureTicks.get(playerId) ?? [];
  }

  /** The unit's latest commands up to that tick, oldest first. */
  commandsOf(playerId: string, tick: number, most = LATEST_COMMANDS): LoggedCommand[] {
    const unit = this.joinedIds.indexOf(playerId);
    if (playerId !== this.picked.playerId) {
      // In a string the quotes would be escaped, so no signal or drawing can pass for this.
      const own = new RegExp(`"unit":${unit}[,}]`);
      const steps = this.steps.filter(({ line }) => own.test(line));
      this.picked = { playerId, steps, read: new Map() };
    }
    const { steps, read } = this.picked;
    const count = countUpTo(steps, tick, (step) => step.tick);
    return steps.slice(Math.max(0, count - most), count).flatMap((step) => {
      const known = read.get(step);
      if (known) return known;
      const commands = (JSON.parse(step.line) as { step: StepCommand[] }).step;
      const command = commands.find((each) => each.unit === unit);
      if (!command) return [];
      const logged = { ...command, tick: step.tick, results: this.resultsOf(playerId, command) };
      read.set(step, logged);
      return logged;
    });
  }

  /** A replay tells only of failures, and a full stun swallows the actions after the first. */
  private resultsOf(playerId: string, { commandId, actions }: StepCommand): ActionResult[] {
    const results = actions.map(
      ({ type }): ActionResult =>
        this.failures.get(`${playerId} ${commandId} ${type}`) ?? { commandId, type, outcome: "ok" },
    );
    return results[0]?.outcome === "full-stunned" ? results.slice(0, 1) : results;
  }
}

export async function readRecording(
  file: Uint8Array,
  onProgress: (share: number) => void,
  signal: AbortSignal,
): Promise<Recording> {
  const track = new ViewTrack();
  const joinedIds: string[] = [];
  const steps: Step[] = [];
  const found: Pick<Entry, "header" | "end"> = {};
  let stats = DEFAULT_STATS;

  const onLine = (line: string) => {
    if (line.startsWith('{"view":')) {
      track.add(line, stats);
    } else if (line.startsWith('{"step":')) {
      if (line !== '{"step":[]}') steps.push({ tick: track.lastTick + TICKS_PER_STEP, line });
    } else {
      const { header, join, reconfigure, end } = JSON.parse(line) as Entry;
      if (header && header.formatVersion > FORMAT_VERSION) {
        throw new BadReplay("This replay is in a later format. Open it with a newer tickpit.");
      }
      if (join) joinedIds.push(join.id);
      if (header ?? reconfigure)
        stats = { ...stats, ...(header?.arena ?? reconfigure)?.agentStats };
      found.header ??= header;
      found.end ??= end;
    }
  };
  await unpack(file, onLine, onProgress, signal);

  if (!found.header || !Array.isArray(found.end?.ranking)) throw new BadReplay(DAMAGED);
  if (track.isEmpty) {
    throw new BadReplay(
      "This replay has no view track: its match never started, or it was written under other " +
        "rules than it was played by. `tickpit replay info` shows its result.",
    );
  }
  try {
    track.around(track.lastTick);
  } catch (cause) {
    throw new BadReplay(DAMAGED, { cause });
  }
  return new Recording(found.end, track, joinedIds, steps);
}
