// Joins a seat's stream, its pilot and the controls into what the play screen shows and does.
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
import { listenForControls, type Cockpit } from "./controls";
import { Pilot } from "./pilot";
import { Uplink } from "./uplink";

const HINT_MS = 2500;
const TAP_REACH_METERS = 1.5;

function assemble() {
  const camera = new Camera("follow");
  const pilot = new Pilot(() => camera.pointer && camera.toWorld(camera.pointer));
  return { camera, pilot, uplink: new Uplink(pilot) };
}

export const playerPath = (seat: Seat) =>
  `${arenaPath(seat.arenaId)}/players/${encodeURIComponent(seat.gaii)}`;

export function useCockpit(seat: Seat, onLoss: () => void, writeSignal: () => void) {
  const [{ camera, pilot, uplink }] = useState(assemble);
  const [snapshot, publish] = useThrottled(NO_FRAME_YET);
  const [power, setPower] = useState(pilot.power);
  const [hint, setHint] = useState<{ text: string }>();

  const { link, send } = useStream<ServerMessage>(
    `${playerPath(seat)}/stream`,
    { token: seat.token, tiles: "delta" },
    {
      onMessage(message) {
        uplink.receive(message);
        publish(uplink.view.snapshot);
      },
      onLoss() {
        uplink.drop();
        onLoss();
      },
    },
  );
  uplink.send = send;
  uplink.onRefusal = (text) => setHint({ text });

  const order = (action: Action) => {
    pilot.order(action);
    uplink.flush();
  };
  const cockpit: Cockpit = {
    writeSignal,
    flush: () => uplink.flush(),
    use(ability) {
      const { frame, baseline } = uplink.view.snapshot;
      if (!baseline || !frame?.observation.arena.allowedActions.includes(ability.type)) return;
      const plan = ability.plan(pilot.situation(frame, baseline));
      if (typeof plan === "string") setHint({ text: plan });
      else pilot.order(plan);
    },
    setPower(chosen) {
      pilot.power = chosen;
      setPower(chosen);
    },
    aimAtNearestEnemy() {
      const { frame } = uplink.view.snapshot;
      if (frame) pilot.aimAtNearestEnemy(frame);
    },
    driveToCursor() {
      if (camera.pointer) order({ type: "move", waypoints: [camera.toWorld(camera.pointer)] });
    },
  };
  const onTouch = (at: Point) => {
    const { frame } = uplink.view.snapshot;
    if (!frame) return;
    const enemy = nearest(enemiesIn(frame.observation), at);
    const isOnEnemy = enemy && distance(enemy.position, at) < TAP_REACH_METERS;
    pilot.aimAt(frame, isOnEnemy ? enemy.position : at);
    if (!isOnEnemy) pilot.order({ type: "move", waypoints: [at] });
    uplink.flush();
  };

  const latest = useRef(cockpit);
  latest.current = cockpit;
  useLayoutEffect(() => {
    const listening = new AbortController();
    listenForControls(pilot, () => latest.current, listening.signal);
    return () => {
      listening.abort();
      uplink.drop();
    };
  }, [pilot, uplink]);
  useEffect(() => {
    const timer = hint && setTimeout(() => setHint(undefined), HINT_MS);
    return () => clearTimeout(timer);
  }, [hint]);

  const { timeline } = uplink.view;
  return { snapshot, timeline, camera, link, cockpit, power, hint: hint?.text, order, onTouch };
}
