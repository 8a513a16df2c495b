// Drag, pinch, wheel and tap on the board.
import { distance } from "../scene/geometry";
import type { Point } from "../wire/world";
import type { Camera } from "./camera";

const TAP_SLOP_PIXELS = 6;

export interface GestureOptions {
  /** False where the mouse's buttons have other work, and dragging must not pan. */
  isDraggable: boolean;
  onTap(at: Point, pointerType: string): void;
}

export function listenForGestures(
  canvas: HTMLCanvasElement,
  camera: Camera,
  options: GestureOptions,
  signal: AbortSignal,
): void {
  const pressed = new Map<number, Point>();
  let travel = 0;
  const place = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ) => canvas.addEventListener(type, listener, { signal, passive: false });

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    travel = pressed.size > 0 ? Infinity : 0;
    pressed.set(event.pointerId, place(event));
  });
  on("pointermove", (event) => {
    const now = place(event);
    if (event.pointerType === "mouse") camera.pointer = now;
    const before = pressed.get(event.pointerId);
    if (!before) return;
    pressed.set(event.pointerId, now);
    travel += distance(before, now);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
      camera.zoom(distance(now, other) / Math.max(1, distance(before, other)), middle);
    } else if (options.isDraggable && travel > TAP_SLOP_PIXELS) {
      camera.pan(now.x - before.x, now.y - before.y);
    }
  });
  on("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travel <= TAP_SLOP_PIXELS) {
      options.onTap(camera.toWorld(place(event)), event.pointerType);
    }
  });
  on("pointercancel", (event) => pressed.delete(event.pointerId));
  on("wheel", (event) => {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    camera.zoom(Math.exp(-pixels / 600), place(event));
  });
}
