// Puts one picture of the tactical view together, layer by layer.
import { unitIn, type Scene } from "../scene/scene";
import type { Debug } from "../wire/command";
import type { MatchEvent } from "../wire/event";
import { contextOf, disc, type Brush, type Context } from "./brush";
import type { Camera } from "./camera";
import { Effects } from "./effects";
import { drawCrosshair, drawDebug, drawOwnedTiles, drawRing, drawZones } from "./markings";
import { drawCones, FogLayer } from "./sight";
import { drawSignalMarks } from "./signal-marks";
import { TerrainLayer } from "./terrain-layer";
import { drawBodies, drawFliers } from "./things";
import { drawUnits } from "./units";

const BACKDROP = "#060a13";
const UNSEEN = "#04070e";
const MAX_PIXEL_RATIO = 2;
const MINIMAP_MARGIN = 12;

export interface Focus {
  pickedId?: string | undefined;
  debug?: Debug | undefined;
  hasCones: boolean;
}

export class Renderer {
  private readonly context: Context;
  private readonly effects = new Effects();
  private readonly fog = new FogLayer();
  private terrain: TerrainLayer | undefined;
  private seconds = 0;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly camera: Camera,
  ) {
    this.context = contextOf(canvas, { alpha: false });
  }

  draw(seconds: number, scene: Scene, events: MatchEvent[], focus: Focus): void {
    const { context, camera, effects } = this;
    if (camera.width === 0 || camera.height === 0) return;
    const picked = unitIn(scene, focus.pickedId);
    if (this.terrain?.grid !== scene.grid) this.terrain = new TerrainLayer(scene.grid);
    this.seconds += seconds;
    camera.update(seconds, scene.grid, picked?.position);
    effects.update(seconds, scene, events);

    const ratio = this.clear();
    const { view, scale } = camera;
    const brush = { context, view, scale, seconds: this.seconds };
    context.scale(scale, scale);
    context.translate(-view.left, -view.top);
    context.lineJoin = "round";
    if (scene.viewerId) drawUnseen(brush, scene);
    this.terrain.draw(brush);
    drawOwnedTiles(brush, scene);
    if (scene.viewerId) this.fog.draw(brush, scene);
    if (focus.hasCones) drawCones(brush, scene, focus.pickedId);
    drawRing(brush, scene);
    drawZones(brush, scene.zones, scene.sides);
    effects.drawTrails(brush, scene);
    drawBodies(brush, scene);
    effects.draw(brush, "under");
    drawUnits(brush, scene, focus.pickedId);
    drawFliers(brush, scene, effects.muzzles);
    effects.draw(brush, "over");
    if (focus.debug) drawDebug(brush, focus.debug, picked?.position);

    context.save();
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    this.drawMinimap(scene, this.terrain);
    context.restore();
    drawSignalMarks(brush, scene);
    if (camera.hasCrosshair && camera.pointer) drawCrosshair(brush, camera.toWorld(camera.pointer));
  }

  /** Fits the canvas to the screen, blanks it, and returns its pixels per CSS pixel. */
  private clear(): number {
    const { context, camera } = this;
    const { canvas } = context;
    const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    context.resetTransform();
    context.fillStyle = BACKDROP;
    context.fillRect(0, 0, width, height);
    context.scale(ratio, ratio);
    return ratio;
  }

  /** The minimap is drawn only while much of the map is off screen. */
  private drawMinimap({ grid, units, sides }: Scene, terrain: TerrainLayer): void {
    const { context, camera } = this;
    const { view } = camera;
    const [across, down] = [view.right - view.left, view.bottom - view.top];
    if (across > grid.width * 0.6 && down > grid.height * 0.6) return;
    const scale = Math.min(150, camera.width / 4) / Math.max(grid.width, grid.height);
    context.save();
    context.translate(MINIMAP_MARGIN, camera.height - MINIMAP_MARGIN - grid.height * scale);
    context.scale(scale, scale);
    context.beginPath();
    context.rect(0, 0, grid.width, grid.height);
    context.lineWidth = 2 / scale;
    context.strokeStyle = "#47608f";
    context.fillStyle = BACKDROP;
    context.stroke();
    context.fill();
    context.clip();
    context.imageSmoothingEnabled = scale < 1;
    context.drawImage(terrain.overview.canvas, 0, 0);
    context.translate(0.5, 0.5);
    for (const unit of units) {
      const { x, y } = unit.position;
      if (unit.alive)
        disc(context, x, y, (units.length > 50 ? 1 : 2) / scale, sides.of(unit).color);
    }
    context.lineWidth = 1 / scale;
    context.strokeStyle = "#eaf1ffb0";
    context.strokeRect(view.left, view.top, across, down);
    context.restore();
  }
}

/** The map's extent, which a unit is told, under the tiles that it has not seen. */
function drawUnseen({ context, scale, view }: Brush, { grid }: Scene): void {
  context.fillStyle = UNSEEN;
  context.fillRect(-0.5, -0.5, grid.width, grid.height);
  context.fillStyle = "#141e34";
  const every = scale > 12 ? 1 : 16;
  const { left, top, right, bottom } = grid.clip(view);
  for (let x = left - (left % every); x <= right + 1; x += every) {
    context.fillRect(x - 0.5, -0.5, 1 / scale, grid.height);
  }
  for (let y = top - (top % every); y <= bottom + 1; y += every) {
    context.fillRect(-0.5, y - 0.5, grid.width, 1 / scale);
  }
}
