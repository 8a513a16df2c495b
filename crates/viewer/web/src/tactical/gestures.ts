// Drag, pinch, wheel and tap on the board.
import { distance } from "../scene/geometry";
import type { Point } from "../wire/world";
import type { Camera } from "./camera";

/** How far a press may travel and still be a tap. A finger is less steady than a mouse. */
const slopPixels = ({ pointerType }: PointerEvent) => (pointerType === "mouse" ? 6 : 14);

export interface GestureOptions {
  /** False where the mouse's buttons have other work, and dragging must not pan. */
  isDraggable: boolean;
  onTap(at: Point, pointerType: string): void;
  /** Where dragging does not pan, a finger moves the camera's pointer, as a mouse would. */
  onTouchDrag(): void;
}

export function listenForGestures(
  canvas: HTMLCanvasElement,
  camera: Camera,
  options: GestureOptions,
  signal: AbortSignal,
): void {
  const pressed = new Map<number, Point>();
  let travel = 0;
  let isPinch = false;
  const place = (event: MouseEvent) => ({ x: event.offsetX, y: event.offsetY });
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    listener: (event: HTMLElementEventMap[Type]) => void,
  ) => canvas.addEventListener(type, listener, { signal, passive: false });

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    isPinch = pressed.size > 0;
    travel = isPinch ? Infinity : 0;
    pressed.set(event.pointerId, place(event));
  });
  on("pointermove", (event) => {
    const now = place(event);
    const isMouse = event.pointerType === "mouse";
    if (isMouse) [camera.pointer, camera.hasCrosshair] = [now, false];
    const before = pressed.get(event.pointerId);
    if (!before) return;
    pressed.set(event.pointerId, now);
    travel += distance(before, now);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
      camera.zoom(distance(now, other) / Math.max(1, distance(before, other)), middle);
    } else if (travel <= slopPixels(event)) {
      return;
    } else if (options.isDraggable) {
      camera.pan(now.x - before.x, now.y - before.y);
    } else if (!isMouse && !isPinch) {
      [camera.pointer, camera.hasCrosshair] = [now, true];
      options.onTouchDrag();
    }
  });
  on("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travel <= slopPixels(event)) {
      camera.hasCrosshair = false;
      options.onTap(camera.toWorld(place(event)), event.pointerType);
    }
  });
  on("pointercancel", (event) => pressed.delete(event.pointerId));
  // Or a quick drag starts a fling, which moves nothing but swallows the next tap.
  on("touchmove", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    camera.zoom(Math.exp(-pixels / 600), place(event));
  });
}
