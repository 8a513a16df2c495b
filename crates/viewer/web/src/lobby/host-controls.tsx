// The host's buttons for one arena.
import { useEffect, useState } from "preact/hooks";
import { arenaPath, call } from "../net/api";
import { useAttempt } from "../net/use-attempt";
import { Dialog } from "../shell/dialog";
import { Failure } from "../shell/notice";
import type { ArenaSummary } from "../wire/api";

const STEPS_PER_SECOND = 20;

interface Props {
  arena: ArenaSummary;
  token: string;
  isClosed?: boolean | undefined;
  onDone?: () => void;
}

/** Each button keeps its place in every phase, since players start and end matches at any time. */
export function HostControls({ arena, token, isClosed, onDone }: Props) {
  const { attempt, failure, dismiss } = useAttempt();
  const [isConfirming, setConfirming] = useState(false);
  const { phase } = arena.state;
  // A refusal such as "nobody has joined" is about the arena as it was.
  useEffect(dismiss, [dismiss, phase, arena.players.length]);
  const send = (method: string, route: string, body?: object) =>
    attempt(() => call(arenaPath(arena.arenaId) + route, { method, body, token }).then(onDone));
  const close = () => {
    setConfirming(false);
    send("DELETE", "");
  };
  const [caption, route] = {
    lobby: ["Start", "/start"] as const,
    live: ["Pause", "/pause"] as const,
    paused: ["Resume", "/resume"] as const,
    ended: ["Pause", "/pause"] as const,
  }[phase];
  const isOver = phase === "ended";
  const canStep = phase === "paused" || (phase === "live" && arena.clock === "manual");
  const stepButton = (text: string, steps: number) => (
    <button disabled={isClosed || !canStep} onClick={() => send("POST", "/step", { steps })}>
      {text}
    </button>
  );

  return (
    <div class="buttons host-controls" role="group" aria-label="Host controls">
      <button disabled={isClosed || isOver} onClick={() => send("POST", route)}>
        {caption}
      </button>
      {isOver ? (
        <button class="rematch" disabled={isClosed} onClick={() => send("POST", "/reset")}>
          Rematch
        </button>
      ) : (
        <>
          {stepButton("Step", 1)}
          {stepButton("Run 1 s", STEPS_PER_SECOND)}
        </>
      )}
      <button
        class="danger"
        disabled={isClosed}
        onClick={isOver ? close : () => setConfirming(true)}
      >
        {isOver ? "Close" : "End"}
      </button>
      <Failure message={failure} />
      {isConfirming && (
        <Dialog title={`End ${arena.name}?`} onClose={() => setConfirming(false)}>
          <p>The match is aborted, and the arena closes.</p>
          <div class="buttons">
            <button onClick={() => setConfirming(false)}>Keep it</button>
            <button class="danger" onClick={close}>
              End the match
            </button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
