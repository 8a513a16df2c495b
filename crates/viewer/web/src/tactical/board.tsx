// The tactical view's canvas, with its camera's buttons and keys.
import { useEffect, useRef, useState } from "preact/hooks";
import { distance, nearest } from "../scene/geometry";
import type { Scene, SceneSource } from "../scene/scene";
import { IconButton } from "../shell/icon";
import { useKeys } from "../shell/use-keys";
import type { Debug } from "../wire/command";
import type { Point } from "../wire/world";
import type { Camera } from "./camera";
import { listenForGestures } from "./gestures";
import { Renderer } from "./renderer";

const ZOOM_STEP = 1.5;
const PAN_PIXELS = 70;
const PICK_PIXELS = 24;

/** After a stall, what moves picks up where it was. */
const LONGEST_PICTURE_SECONDS = 0.25;

const PAN_KEYS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

interface Props {
  source: SceneSource;
  camera: Camera;
  /** A player's keys and mouse drive the unit, and a preview takes no input at all. */
  use: "watching" | "playing" | "preview";
  pickedId?: string | undefined;
  debug?: Debug | undefined;
  onPick?: (id: string | undefined) => void;
  onTouch?: (at: Point) => void;
  onTouchDrag?: () => void;
}

export function Board(props: Props) {
  const { source, camera, use, pickedId } = props;
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const [hasCones, setCones] = useState(true);
  const [mode, setMode] = useState(camera.mode);
  const [fault, setFault] = useState<Error>();
  const latest = useRef({ ...props, hasCones });
  latest.current = { ...props, hasCones };

  useEffect(() => {
    const canvas = canvasRef.current;
    if (!canvas) return;
    const renderer = new Renderer(canvas, camera);
    let scene: Scene | undefined;
    let lastMs: number | undefined;
    let request = requestAnimationFrame(function paint(nowMs) {
      const seconds = Math.min((nowMs - (lastMs ?? nowMs)) / 1000, LONGEST_PICTURE_SECONDS);
      lastMs = nowMs;
      try {
        const moment = source.advance(seconds);
        scene = moment?.scene;
        if (moment) renderer.draw(seconds, moment.scene, moment.events, latest.current);
        request = requestAnimationFrame(paint);
      } catch (error) {
        setFault(error as Error);
      }
    });

    const sizes = new ResizeObserver(() => {
      [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    });
    sizes.observe(canvas);
    camera.onModeChange = () => setMode(camera.mode);

    const onTap = (at: Point, pointerType: string) => {
      if (pointerType !== "mouse") latest.current.onTouch?.(at);
      const unit = nearest(scene?.units.filter(({ alive }) => alive) ?? [], at);
      const reach = Math.max(1, PICK_PIXELS / camera.scale);
      latest.current.onPick?.(unit && distance(unit.position, at) < reach ? unit.id : undefined);
    };
    const listening = new AbortController();
    if (use !== "preview") {
      const onTouchDrag = () => latest.current.onTouchDrag?.();
      const options = { isDraggable: use === "watching", onTap, onTouchDrag };
      listenForGestures(canvas, camera, options, listening.signal);
    }
    return () => {
      cancelAnimationFrame(request);
      sizes.disconnect();
      listening.abort();
    };
  }, [source, camera, use]);

  const zoomIn = () => camera.zoom(ZOOM_STEP);
  const zoomOut = () => camera.zoom(1 / ZOOM_STEP);
  const fit = () => camera.setMode("fit");
  const follow = () => pickedId && camera.setMode(mode === "follow" ? "free" : "follow");
  const toggleCones = () => setCones(!hasCones);
  const isWatching = use === "watching";
  useKeys({
    ...(use !== "preview" && { "+": zoomIn, "=": zoomIn, "-": zoomOut, "0": fit }),
    ...(isWatching && { f: follow, v: toggleCones }),
  });

  // Thrown here, it reaches the page's error boundary, which a frame callback cannot.
  if (fault) throw fault;
  if (use === "preview") return <canvas ref={canvasRef} class="board" aria-hidden="true" />;

  const pan = (event: KeyboardEvent) => {
    const way = isWatching && PAN_KEYS[event.key];
    if (!way) return;
    event.preventDefault();
    camera.pan(way[0] * PAN_PIXELS, way[1] * PAN_PIXELS);
  };
  return (
    <>
      <canvas
        ref={canvasRef}
        class={`board ${use}`}
        tabIndex={0}
        role="application"
        aria-label="Arena map"
        onKeyDown={pan}
      />
      <div class="camera-bar" role="group" aria-label="Camera">
        <IconButton icon="plus" label="Zoom in" hint="+" onClick={zoomIn} />
        <IconButton icon="minus" label="Zoom out" hint="-" onClick={zoomOut} />
        <IconButton icon="fit" label="Whole map" hint="0" isOn={mode === "fit"} onClick={fit} />
        <IconButton
          icon="target"
          label="Follow the unit"
          hint={isWatching ? "F" : undefined}
          isOn={mode === "follow" && pickedId !== undefined}
          disabled={!pickedId}
          onClick={follow}
        />
        {isWatching && (
          <IconButton
            icon="eye"
            label="Vision cones"
            hint="V"
            isOn={hasCones}
            onClick={toggleCones}
          />
        )}
      </div>
    </>
  );
}
