// What the player should do now, over the board, and how long a lockstep turn will wait.
import type { ComponentChildren } from "preact";
import { clockTime } from "../hud/wording";
import { arenaPath } from "../net/api";
import { useResource } from "../net/use-resource";
import type { ArenaSummary } from "../wire/api";
import type { Frame } from "../wire/frame";
import { useCountdown } from "./use-countdown";
import { useLasting } from "./use-lasting";

const URGENT_SECONDS = 5;

function promptFor({ state, observation }: Frame, hasActed: boolean): string | undefined {
  if (state.phase !== "live") return undefined;
  const { alive, respawnSecondsRemaining: wait } = observation.self;
  if (!alive) return wait ? `You are down. Back in ${Math.ceil(wait)} s` : "You are down";
  if (state.turn === undefined) return hasActed ? "Sent. Waiting for the host’s step" : undefined;
  return `Turn ${state.turn}: ${hasActed ? "waiting for the others" : "act, or wait"}`;
}

interface ClockProps {
  arenaId: string;
  frame: Frame;
  hasActed: boolean;
}

interface Props extends ClockProps {
  /** It takes the prompt's place. */
  hint: string | undefined;
  children: ComponentChildren;
}

export function Prompt({ arenaId, frame, hasActed, hint, children }: Props) {
  const text = hint ?? promptFor(frame, hasActed);
  const { phase, turn } = frame.state;
  const isInTurn = phase === "live" && turn !== undefined && frame.observation.self.alive;
  return (
    <div class="prompts">
      {text && <p class={hasActed && !hint ? "prompt sent" : "prompt"}>{text}</p>}
      {isInTurn && <TurnClock {...{ arenaId, frame, hasActed }} />}
      {children}
    </div>
  );
}

function TurnClock({ arenaId, frame, hasActed }: ClockProps) {
  const { sessionId, turn, awaitingYou, timeBankSeconds: bank } = frame.state;
  // Only the summary has the timeout. It is not worth a request for a turn that is over at once.
  const isLasting = useLasting(bank === undefined && `${sessionId} ${turn}`);
  const summary = useResource<ArenaSummary>(isLasting ? arenaPath(arenaId) : undefined).data;
  const timeout = useCountdown(summary?.turnEndsInSeconds, summary);
  // A first command takes nothing from the bank.
  const banked = useCountdown(bank, frame, awaitingYou && !hasActed && turn !== 1);

  const seconds = banked ?? (summary?.state.turn === turn ? timeout : undefined);
  if (seconds === undefined) return null;
  const label = bank === undefined ? "Turn ends in" : "Time bank";
  return (
    <p class={seconds <= URGENT_SECONDS ? "turn-clock urgent" : "turn-clock"}>
      <b role="timer" aria-label={label}>
        {clockTime(seconds)}
      </b>{" "}
      {bank === undefined ? "left" : "in the bank"}
    </p>
  );
}
