// Joins a seat's stream and the controls into what the play screen shows and does.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { NO_FRAME_YET } from "../hud/seat-view";
import { arenaPath } from "../net/api";
import { useStream } from "../net/use-stream";
import { distance, nearest } from "../scene/geometry";
import { useThrottled } from "../shell/use-throttled";
import { Camera } from "../tactical/camera";
import type { Seat } from "../wire/api";
import type { Action } from "../wire/command";
import type { ServerMessage } from "../wire/message";
import type { Point } from "../wire/world";
import { enemiesIn } from "./abilities";
import { listenForControls, type PlayActions } from "./controls";
import { CommandBuilder } from "./command-builder";
import { CommandSender } from "./command-sender";

const HINT_MS = 2500;
const TAP_REACH_METERS = 1.5;

function assemble() {
  const camera = new Camera("follow");
  const builder = new CommandBuilder(() => camera.pointer && camera.toWorld(camera.pointer));
  return { camera, builder, sender: new CommandSender(builder) };
}

export const playerPath = (seat: Seat) =>
  `${arenaPath(seat.arenaId)}/players/${encodeURIComponent(seat.gaii)}`;

export function usePlay(seat: Seat, onLoss: () => void, writeSignal: () => void) {
  const [{ camera, builder, sender }] = useState(assemble);
  const [snapshot, publish] = useThrottled(NO_FRAME_YET);
  const [power, setPower] = useState(builder.power);
  const [hint, setHint] = useState<{ text: string }>();

  const { link, send } = useStream<ServerMessage>(
    `${playerPath(seat)}/stream`,
    { token: seat.token, tiles: "delta" },
    {
      onMessage(message) {
        sender.receive(message);
        publish(sender.view.snapshot);
      },
      onLoss() {
        sender.drop();
        onLoss();
      },
      retryQuery: () => ({ lastFrameId: String(sender.view.snapshot.frame?.state.frameId ?? 0) }),
    },
  );
  sender.send = send;
  sender.onRefusal = (text) => setHint({ text });

  const order = (action: Action) => {
    builder.order(action);
    sender.flush();
  };
  const playActions: PlayActions = {
    writeSignal,
    flush: () => sender.flush(),
    use(ability) {
      const { frame, baseline } = sender.view.snapshot;
      if (!baseline || !frame?.observation.arena.allowedActions.includes(ability.type)) return;
      const plan = ability.plan(builder.situation(frame, baseline));
      if (typeof plan === "string") setHint({ text: plan });
      else builder.order(plan);
    },
    setPower(chosen) {
      builder.power = chosen;
      setPower(chosen);
    },
    aimAtNearestEnemy() {
      const { frame } = sender.view.snapshot;
      if (frame) builder.aimAtNearestEnemy(frame);
    },
    driveToCursor() {
      if (camera.pointer) order({ type: "move", waypoints: [camera.toWorld(camera.pointer)] });
    },
  };
  const onTouch = (at: Point) => {
    const { frame } = sender.view.snapshot;
    if (!frame) return;
    const enemy = nearest(enemiesIn(frame.observation), at);
    const isOnEnemy = enemy && distance(enemy.position, at) < TAP_REACH_METERS;
    builder.aimAt(frame, isOnEnemy ? enemy.position : at);
    if (!isOnEnemy) builder.order({ type: "move", waypoints: [at] });
    sender.flush();
  };

  const latest = useRef(playActions);
  latest.current = playActions;
  useLayoutEffect(() => {
    const listening = new AbortController();
    listenForControls(builder, () => latest.current, listening.signal);
    return () => {
      listening.abort();
      sender.drop();
    };
  }, [builder, sender]);
  useEffect(() => {
    const timer = hint && setTimeout(() => setHint(undefined), HINT_MS);
    return () => clearTimeout(timer);
  }, [hint]);

  const { timeline } = sender.view;
  return { snapshot, timeline, camera, link, playActions, power, hint: hint?.text, order, onTouch };
}
