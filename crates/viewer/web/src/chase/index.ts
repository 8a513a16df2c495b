// The chase view: draws, plays and rumbles what the server's stage sends for one unit.
import { h, render } from "preact";
import type { ColorOf } from "./actors";
import "./chase.css";
import { Overlay } from "./overlay";
import { RenderLoop } from "./render-loop";
import { Rumbler } from "./rumble";
import { AudioPlayer } from "./audio";
import type { StageFeed } from "./stream";

const WAITING = "Setting the stage…";
const NO_WEBGL = "The 3D picture needs WebGL 2, which this browser lacks or has turned off.";

export interface ChaseOptions {
  feed: StageFeed;
  token: string | undefined;
  colorOf: ColorOf;
  onLoss: (isLost: boolean) => void;
}

export function mountChase(parent: HTMLElement, options: ChaseOptions): { dispose(): void } {
  const { feed, token, colorOf, onLoss } = options;
  const root = parent.appendChild(document.createElement("div"));
  const overlay = root.appendChild(document.createElement("div"));
  root.className = "chase";
  overlay.className = "chase-overlay";

  let stamp: string | undefined;
  let fault: string | undefined;
  let isDisposed = false;
  const source = feed.live && { ...feed.live, token, stamp: () => stamp };
  const onFault = (message: string) => notify((fault = message));
  const audio = new AudioPlayer(token, onFault);
  const rumbler = new Rumbler();
  const renderLoop = RenderLoop.open(root, { token, colorOf, onFault });

  function notify(notice: string | undefined) {
    if (isDisposed) return;
    render(h(Overlay, { source, audio, notice: renderLoop ? notice : NO_WEBGL }), overlay);
  }

  notify(WAITING);
  const close = feed.open({
    take(step) {
      if (step.setup) fault = undefined;
      if (step.setup || stamp === undefined) notify(fault);
      stamp = `${step.sessionId} ${step.frame}`;
      for (const output of [renderLoop, audio, rumbler]) output?.take(step);
    },
    stall(notice) {
      stamp = undefined;
      audio.hush();
      if (notice) notify(notice);
    },
    onLoss,
  });

  return {
    dispose() {
      isDisposed = true;
      close();
      audio.turnOff();
      renderLoop?.dispose();
      render(null, overlay);
      root.remove();
    },
  };
}
