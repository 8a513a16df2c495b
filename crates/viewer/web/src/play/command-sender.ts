// A seat's side of its stream: sends the player's commands no faster than they run.
import { SeatView } from "../hud/seat-view";
import type { Action, Execute } from "../wire/command";
import { resultsIn, type Frame, type Observation } from "../wire/frame";
import type { ServerMessage } from "../wire/message";
import type { CommandBuilder } from "./command-builder";

/** One runs while the next is on its way. More would only add lag, and the queue holds 8. */
const MAX_UNANSWERED = 2;

/** In real time, a stream that has been silent this long is in an outage that nobody has told of. */
const STALL_MS = 1500;

interface Sent {
  requestId: string;
  actions: Action[];
  commandId?: string;
}

export class CommandSender {
  readonly view = new SeatView();
  /** False if the socket is down. */
  send: (message: object) => boolean = () => false;
  onSend: () => void = () => undefined;
  onRefusal: (message: string) => void = () => undefined;

  private unanswered: Sent[] = [];
  /** Those that were queued when the link went. Their results come when it is back. */
  private interrupted: Sent[] = [];
  private isCurrent = false;
  private frameAtMs = 0;
  /** After two missed turns, lockstep does not wait for a player until it sends again. */
  private isSkipped = false;
  /** The feed leaves out most of a unit's signals, and a player needs the latest. */
  private lastSignal: Observation["teamSignals"][number] | undefined;
  private hasSentSinceFrame = false;
  private nextTurnAtMs = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** The server remembers a seat's request ids, so they must differ from those before a reload. */
  private readonly requestPrefix = Math.random().toString(36).slice(2);
  private requests = 0;

  constructor(private readonly builder: CommandBuilder) {}

  get snapshot() {
    return { ...this.view.snapshot, hasActed: this.hasActed, lastSignal: this.lastSignal };
  }

  /** Off the real-time clock, whether a command is waiting for its turn or step to run. */
  private get hasActed(): boolean {
    const { frame, baseline } = this.view.snapshot;
    if (frame?.state.phase !== "live" || baseline?.clock === "realtime") return false;
    // No frame follows a command until its turn runs, but the first after a reload tells of it.
    const isQueued = frame.state.awaitingYou === false && !this.isSkipped;
    return this.unanswered.length > 0 || (isQueued && frame.observation.self.alive);
  }

  /** Why a press would not run now, if it would not. It is then dropped, or it would run unseen. */
  get obstacle(): string | undefined {
    const { frame, baseline } = this.view.snapshot;
    if (frame?.state.phase !== "live") return "The match is not running.";
    const isStalled =
      baseline?.clock === "realtime" && performance.now() - this.frameAtMs > STALL_MS;
    if (!this.isCurrent || isStalled) return "The server cannot be reached.";
    return this.hasActed ? "You have acted in this turn." : undefined;
  }

  receive(message: ServerMessage): void {
    switch (message.type) {
      case "player-frame":
        this.absorb(message.frame);
        break;
      case "ack": {
        const sent = this.unanswered.find(({ requestId }) => requestId === message.requestId);
        if (sent) sent.commandId = message.commandId;
        break;
      }
      case "error":
        this.unanswered = this.unanswered.filter(
          ({ requestId }) => requestId !== message.requestId,
        );
        // In lockstep no frame follows a refusal, and the turn is still to be played.
        this.hasSentSinceFrame = false;
        this.onRefusal(message.error.message);
        break;
      case "match-ended":
        this.view.end(message.result);
    }
  }

  /** What was on its way is not sent again: by the time the link is back it would be stale. */
  drop(): void {
    clearTimeout(this.timer);
    this.interrupted.push(...this.unanswered.filter(({ commandId }) => commandId));
    this.unanswered = [];
    this.isCurrent = false;
    this.isSkipped = false;
  }

  /** Sends a command if the builder has one and its time has come. */
  flush(): void {
    const { frame, baseline } = this.view.snapshot;
    if (!frame || !baseline || this.obstacle) {
      this.builder.forgetPresses();
      return;
    }
    if (this.hasSentSinceFrame || this.unanswered.length >= MAX_UNANSWERED) return;
    const { turn, awaitingYou } = frame.state;

    // House bots answer at once, so a held key would otherwise race through the turns.
    clearTimeout(this.timer);
    const earlyMs = this.nextTurnAtMs - performance.now();
    if (earlyMs > 0) {
      this.timer = setTimeout(() => this.flush(), earlyMs);
      return;
    }
    const actions = this.builder.nextActions(frame, baseline);
    if (actions.length === 0) return;
    const requestId = `${this.requestPrefix}-${++this.requests}`;
    if (!this.send({ type: "command", actions, requestId, turn: awaitingYou ? turn : undefined }))
      return;
    this.unanswered.push({ requestId, actions });
    this.hasSentSinceFrame = true;
    if (baseline.clock === "lockstep") {
      this.nextTurnAtMs = performance.now() + Math.min(baseline.turnSeconds ?? 0, 0.5) * 1000;
    }
    this.onSend();
  }

  private absorb(frame: Frame): void {
    if (this.obstacle) this.builder.forgetPresses();
    if (frame.state.sessionId !== this.view.snapshot.frame?.state.sessionId) {
      this.unanswered = [];
      this.interrupted = [];
      this.lastSignal = undefined;
    }
    const { teamSignals, interceptedSignals, notices } = frame.observation;
    this.lastSignal = teamSignals.at(-1) ?? interceptedSignals?.at(-1) ?? this.lastSignal;
    const results = resultsIn(frame);
    const ran: Execute[] = [];
    const isStillDue = ({ commandId, actions }: Sent) => {
      if (!commandId || !results.some((result) => result.commandId === commandId)) return true;
      ran.push({ commandId, actions, tick: frame.state.tick });
      return false;
    };
    this.interrupted = this.interrupted.filter(isStillDue);
    this.unanswered = this.unanswered.filter(isStillDue);
    this.view.absorb(frame, ran);
    for (const { type, outcome, message } of results) {
      const isRoutine = ["ok", "blocked", "cooling-down", "full-stunned"].includes(outcome);
      if (!isRoutine) this.onRefusal(`${type}: ${message ?? outcome}`);
    }
    for (const notice of notices) {
      if (notice.type !== "turn-missed") continue;
      this.isSkipped = !notice.stillAwaited;
      this.onRefusal(notice.text);
    }
    if (frame.state.awaitingYou) this.isSkipped = false;
    this.isCurrent = true;
    this.frameAtMs = performance.now();
    this.hasSentSinceFrame = false;
    this.flush();
  }
}
