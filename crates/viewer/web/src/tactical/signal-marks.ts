// Draws where signals point: a beacon on the place, or an arrow to it at the edge of the screen.
import { SCENARIO_ID } from "../scene/chatter";
import { bearing, clamp, distance, radians } from "../scene/geometry";
import type { Bounds } from "../scene/grid";
import { unitIn, type Scene } from "../scene/scene";
import type { Point } from "../wire/world";
import * as paint from "./brush";
import { faded, type Brush } from "./brush";
import { PLAYERS_MARGIN } from "./camera";

const COLOR = "#d4ff4f";
const ARROW = "M1 0L-.8 .8L-.35 0L-.8-.8z";

const ARROW_PIXELS = 13;

/** About half of a character's width in a label, in pixels. */
const HALF_LETTER = 3.3;

export function drawSignalMarks(brush: Brush, scene: Scene): void {
  const { view, scale } = brush;
  const viewer = unitIn(scene, scene.viewerId);
  if (!viewer) return;
  for (const { fromId, message, position } of scene.signalMarks ?? []) {
    const isOnScreen = paint.isInView(brush, position, -8 / scale);
    const at = isOnScreen ? position : atEdge(brush, viewer.position, position);
    if (isOnScreen) drawBeacon(brush, at);
    else drawArrow(brush, at, bearing(at, position));

    // What units tell each other is often data, which the feed has room for.
    const name = fromId === SCENARIO_ID ? message : (unitIn(scene, fromId)?.gaii ?? fromId);
    const meters = Math.round(distance(viewer.position, position));
    const text = `${paint.shortened(name, 24)} · ${meters} m`;
    const half = (text.length * HALF_LETTER + 4) / scale;
    const x = clamp(at.x, view.left + half, view.right - half);
    const isLow = at.y > (view.top + view.bottom) / 2;
    paint.label(brush, text, { x, y: at.y + (isLow ? -23 : 23) / scale }, COLOR);
  }
}

/** Where the line to a place off screen leaves the part of the screen that nothing lies over. */
function atEdge({ view, scale }: Brush, from: Point, to: Point): Point {
  const inset = (edge: keyof typeof PLAYERS_MARGIN) =>
    (PLAYERS_MARGIN[edge] + ARROW_PIXELS) / scale;
  const clear: Bounds = {
    left: view.left + inset("side"),
    right: view.right - inset("side"),
    top: view.top + inset("top"),
    bottom: view.bottom - inset("bottom"),
  };
  const within = ({ x, y }: Point) => ({
    x: clamp(x, clear.left, clear.right),
    y: clamp(y, clear.top, clear.bottom),
  });
  const [start, end] = [within(from), within(to)];
  const shareOn = (axis: "x" | "y") =>
    end[axis] === to[axis] ? 1 : (end[axis] - start[axis]) / (to[axis] - start[axis]);
  const share = Math.min(shareOn("x"), shareOn("y"));
  return { x: start.x + (to.x - start.x) * share, y: start.y + (to.y - start.y) * share };
}

function drawBeacon({ context, scale, seconds }: Brush, at: Point): void {
  const pulse = (seconds / 1.4) % 1;
  paint.ring(context, at, (10 + 18 * pulse) / scale, faded(COLOR, 0.7 * (1 - pulse)), 2 / scale);
  paint.ring(context, at, 10 / scale, COLOR, 2.5 / scale);
  paint.disc(context, at.x, at.y, 3.5 / scale, COLOR);
}

function drawArrow({ context, scale }: Brush, at: Point, degrees: number): void {
  context.save();
  context.translate(at.x, at.y);
  context.rotate(radians(degrees));
  paint.emblem(context, ARROW, { x: 0, y: 0 }, ARROW_PIXELS / scale, COLOR);
  context.restore();
}
