// A small picture of a map, fetched once it scrolls into view.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useResource } from "../net/use-resource";
import { Grid } from "../scene/grid";
import { Sides } from "../scene/sides";
import { Icon } from "../shell/icon";
import { contextOf, glow, ring } from "../tactical/brush";
import { drawZones } from "../tactical/markings";
import { Overview } from "../tactical/terrain-layer";
import { paintTiles } from "../tactical/tile-relief";
import type { MapView, Point, Zone } from "../wire/world";

const [WIDTH, HEIGHT] = [560, 300];
const MOST_DETAILED_TILES = 64 * 64;

/** A template's reply, a match's map, or the `world` in a live arena's reply. */
interface Layout {
  map?: MapView;
  spawns?: Point[];
  zones?: Zone[];
  world?: Layout;
}

function paint(canvas: HTMLCanvasElement, { map, spawns = [], zones = [] }: Layout): void {
  if (!map) return;
  const grid = Grid.of(map);
  // Whole pixels to a tile leave no seams.
  const fit = Math.min(WIDTH / grid.width, HEIGHT / grid.height);
  const scale = fit >= 1 ? Math.floor(fit) : fit;
  [canvas.width, canvas.height] = [grid.width * scale, grid.height * scale];
  const context = contextOf(canvas);
  context.scale(scale, scale);
  context.translate(0.5, 0.5);
  if (grid.width * grid.height <= MOST_DETAILED_TILES) paintTiles(context, grid, grid.bounds);
  else context.drawImage(new Overview(grid).canvas, -0.5, -0.5);
  // Shown at half its size, the picture is too small for the zones' captions.
  const brush = { context, scale: Math.min(scale / 2, 12), view: grid.bounds, seconds: 0 };
  drawZones(brush, zones, Sides.among(zones));
  for (const spawn of spawns) {
    glow(context, spawn, 1.2, "#ffffff", 0.4);
    ring(context, spawn, 0.32, "#ffffff", 0.14);
  }
}

interface Props {
  /** The route that has the map. Without one, the visitor may not see it. */
  path: string | undefined;
  token?: string | undefined;
  children?: ComponentChildren;
}

export function MapPreview({ path, token, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [isNear, setNear] = useState(false);
  const [wasNear, setWasNear] = useState(false);
  const { data } = useResource<Layout>(wasNear ? path : undefined, token);

  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const isInView = entries.at(-1)?.isIntersecting ?? false;
        setNear(isInView);
        if (isInView) setWasNear(true);
      },
      { rootMargin: "200px" },
    );
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (data && canvas.current) paint(canvas.current, data.world ?? data);
  }, [data, isNear]);

  return (
    <div ref={frame} class="preview">
      {/* Hundreds of pictures would take hundreds of megabytes, so only those near are kept. */}
      {isNear && data && <canvas ref={canvas} role="img" aria-label="Map" />}
      {!path && (
        <span class="muted">
          <Icon name="lock" /> Map not shown
        </span>
      )}
      <div class="chips">{children}</div>
    </div>
  );
}
