// The host's buttons for one arena.
import { useState } from "preact/hooks";
import { arenaPath, call } from "../net/api";
import { useAttempt } from "../net/use-attempt";
import { Dialog } from "../shell/dialog";
import { Failure } from "../shell/notice";
import type { ArenaSummary } from "../wire/api";

const STEPS_PER_SECOND = 20;

interface Props {
  arena: ArenaSummary;
  token: string;
  onDone?: () => void;
}

export function HostControls({ arena, token, onDone }: Props) {
  const { attempt, failure } = useAttempt();
  const [isConfirming, setConfirming] = useState(false);
  const { phase } = arena.state;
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
    ended: ["Rematch", "/reset"] as const,
  }[phase];
  const canStep = phase === "paused" || (phase === "live" && arena.clock === "manual");

  return (
    <div class="buttons host-controls" role="group" aria-label="Host controls">
      <button onClick={() => send("POST", route)}>{caption}</button>
      {canStep && <button onClick={() => send("POST", "/step", { steps: 1 })}>Step</button>}
      {canStep && (
        <button onClick={() => send("POST", "/step", { steps: STEPS_PER_SECOND })}>Run 1 s</button>
      )}
      <button class="danger" onClick={phase === "ended" ? close : () => setConfirming(true)}>
        {phase === "ended" ? "Close" : "End"}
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
