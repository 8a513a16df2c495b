// The chase view: draws, plays and rumbles what the server's stage sends for one unit.
import { h, render } from "preact";
import { arenaPath, Refusal } from "../net/api";
import { openSocket } from "../net/socket";
import "./chase.css";
import { fetchFeel } from "./feel";
import { Overlay } from "./overlay";
import { RenderLoop } from "./render-loop";
import { Rumbler } from "./rumble";
import { AudioPlayer } from "./audio";
import type { StageMessage } from "./stream";

const WAITING = "Setting the stage…";
const NO_WEBGL = "The 3D picture needs WebGL 2, which this browser lacks or has turned off.";

export interface ChaseOptions {
  arenaId: string;
  unit: string;
  token: string | undefined;
  colorOf(team: string | undefined, playerId: string): string;
  onConnection(isConnected: boolean): void;
}

export function mountChase(parent: HTMLElement, options: ChaseOptions): { dispose(): void } {
  const { arenaId, unit, token } = options;
  const root = parent.appendChild(document.createElement("div"));
  const overlay = root.appendChild(document.createElement("div"));
  root.className = "chase";
  overlay.className = "chase-overlay";

  let stamp: string | undefined;
  let fault: string | undefined;
  let isDisposed = false;
  let isOpen = false;
  let isRefused = false;
  const source = { arenaId, unit, token, stamp: () => stamp };
  const onFault = (message: string) => notify((fault = message));
  const audio = new AudioPlayer(token, onFault);
  const rumbler = new Rumbler();
  const colorOf = options.colorOf.bind(options);
  const renderLoop = RenderLoop.open(root, { token, colorOf, onFault });

  function notify(notice: string | undefined) {
    if (isDisposed) return;
    render(h(Overlay, { source, audio, notice: renderLoop ? notice : NO_WEBGL }), overlay);
  }

  function fallSilent() {
    stamp = undefined;
    audio.hush();
  }

  /** A browser is not told why a socket was refused, but `/feel` refuses for the same reasons. */
  function explainLoss() {
    fetchFeel(arenaId, unit, token).catch((error: unknown) => {
      if (isDisposed || isOpen) return;
      isRefused = error instanceof Refusal && [403, 409].includes(error.status);
      if (isRefused) notify((error as Refusal).message);
      options.onConnection(isRefused);
    });
  }

  notify(WAITING);
  const socket = openSocket<StageMessage>(
    `${arenaPath(arenaId)}/stage`,
    { unit, token },
    {
      onMessage(message) {
        if (message.type === "error") {
          fallSilent();
          notify(message.error.message);
          return;
        }
        const step = message.stage;
        if (step.setup) fault = undefined;
        if (step.setup || stamp === undefined) notify(fault);
        stamp = `${step.sessionId} ${step.frame}`;
        for (const output of [renderLoop, audio, rumbler]) output?.take(step);
      },
      onConnection(isConnected) {
        isOpen = isConnected;
        if (isConnected) isRefused = false;
        else {
          fallSilent();
          explainLoss();
        }
        options.onConnection(isConnected || isRefused);
      },
      onFinalClose() {
        fallSilent();
        notify("This arena has closed.");
      },
    },
  );

  return {
    dispose() {
      isDisposed = true;
      socket.close();
      audio.turnOff();
      renderLoop?.dispose();
      render(null, overlay);
      root.remove();
    },
  };
}
