// Joins a seat's stream and the controls into what the play screen shows and does.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { arenaPath } from "../net/api";
import { useStream } from "../net/use-stream";
import { distance, nearest } from "../scene/geometry";
import { useThrottled } from "../shell/use-throttled";
import { Camera, PLAYERS_MARGIN } from "../tactical/camera";
import type { Seat } from "../wire/api";
import type { Action } from "../wire/command";
import type { ServerMessage } from "../wire/message";
import type { Point } from "../wire/world";
import { enemiesIn, shot } from "./abilities";
import { listenForControls, type PlayActions } from "./controls";
import { CommandBuilder } from "./command-builder";
import { CommandSender } from "./command-sender";
import { keepSignalMarks, keptSignalMarks } from "./seat";

const HINT_MS = 2500;
const TAP_REACH_METERS = 1.5;

function assemble(seat: Seat) {
  const camera = new Camera("follow", PLAYERS_MARGIN);
  const builder = new CommandBuilder(() => camera.pointer && camera.toWorld(camera.pointer));
  const sender = new CommandSender(builder);
  sender.view.memory.signalMarks = keptSignalMarks(seat.arenaId);
  return { camera, builder, sender };
}

export const playerPath = (seat: Seat) =>
  `${arenaPath(seat.arenaId)}/players/${encodeURIComponent(seat.gaii)}`;

export function usePlay(seat: Seat, onLoss: () => void, writeSignal: () => void) {
  const [{ camera, builder, sender }] = useState(() => assemble(seat));
  const [snapshot, setSnapshot] = useThrottled(sender.snapshot);
  const publish = () => setSnapshot(sender.snapshot);
  const [power, setPower] = useState(builder.power);
  const [hint, setHint] = useState<{ text: string }>();

  const { link, refusal, send } = useStream<ServerMessage>(
    `${playerPath(seat)}/stream`,
    { token: seat.token, tiles: "delta" },
    {
      onMessage(message) {
        const marksBefore = sender.view.memory.signalMarks;
        sender.receive(message);
        const { signalMarks } = sender.view.memory;
        if (signalMarks !== marksBefore) keepSignalMarks(seat.arenaId, signalMarks);
        publish();
      },
      onLoss() {
        sender.drop();
        onLoss();
      },
      retryQuery: () => ({ lastFrameId: String(sender.view.snapshot.frame?.state.frameId ?? 0) }),
    },
  );
  sender.send = send;
  sender.onSend = publish;
  sender.onRefusal = (text) => setHint({ text });

  const signal = (action: Action) => {
    // What was typed is worth keeping, unlike a key press.
    if (sender.obstacle) throw new Error(`${sender.obstacle} Send it again in a moment.`);
    builder.order(action);
    sender.flush();
  };
  const playActions: PlayActions = {
    writeSignal() {
      if (sender.view.snapshot.frame?.observation.arena.allowedActions.includes("signal"))
        writeSignal();
    },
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
      const cursor = camera.pointer && camera.toWorld(camera.pointer);
      if (cursor) builder.order({ type: "move", waypoints: [cursor] });
    },
  };
  const onTouch = (at: Point) => {
    const { frame, baseline } = sender.view.snapshot;
    if (!frame || !baseline) return;
    const enemy = nearest(enemiesIn(frame.observation), at);
    const isOnEnemy = enemy && distance(enemy.position, at) < TAP_REACH_METERS;
    builder.aimAt(frame, isOnEnemy ? enemy.position : at);
    builder.order(
      isOnEnemy ? shot(builder.situation(frame, baseline)) : { type: "move", waypoints: [at] },
    );
    sender.flush();
  };
  const onTouchDrag = () => {
    builder.aimWithCursor();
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
  const board = { source: timeline, camera, onTouch, onTouchDrag };
  return { snapshot, board, link, refusal, playActions, power, hint: hint?.text, signal };
}
