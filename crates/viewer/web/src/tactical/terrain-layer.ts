// Draws the map from kept pieces, so that a picture costs the same on any size of map.
import { widened, type Bounds, type Grid } from "../scene/grid";
import { createContext, type Brush, type Context } from "./brush";
import { paintTiles, REACH_TILES } from "./tile-relief";
import { baseColor } from "./tile-surfaces";

/** Pixels to a tile. Under the first, detail is lost anyway, and a tile is one flat colour. */
const RESOLUTIONS = [12, 16, 24, 32, 48, 64, 96, 128];
const LEAST_DETAILED_SCALE = 7;

const PAINT_BUDGET_MS = 10;
const KEPT_PIXELS = 24_000_000;
const OVERVIEW_BAND_TILES = 32;

interface Piece {
  context: Context;
  revision: number;
}

/** The whole map at one pixel a tile. */
export class Overview {
  private readonly context: Context;
  private revision = -1;

  constructor(private readonly grid: Grid) {
    this.context = createContext(grid.width, grid.height);
  }

  get canvas(): HTMLCanvasElement {
    const { grid } = this;
    for (let top = 0; top < grid.height; top += OVERVIEW_BAND_TILES) {
      const band = { ...grid.bounds, top, bottom: top + OVERVIEW_BAND_TILES - 1 };
      if (!grid.hasChangedSince(this.revision, band)) continue;
      const image = new ImageData(grid.width, OVERVIEW_BAND_TILES);
      grid.each(band, (ground, x, y) => {
        const at = ((y - top) * grid.width + x) * 4;
        image.data.set(baseColor(ground), at);
        image.data[at + 3] = 255;
      });
      this.context.putImageData(image, 0, top);
    }
    this.revision = grid.revision;
    return this.context.canvas;
  }
}

export class TerrainLayer {
  readonly overview: Overview;
  /** The least recently drawn comes first. */
  private readonly pieces = new Map<string, Piece>();
  private pixels = 0;

  constructor(readonly grid: Grid) {
    this.overview = new Overview(grid);
  }

  draw({ context, view, scale }: Brush): void {
    const { a: deviceScale, e: offsetX, f: offsetY } = context.getTransform();
    if (scale < LEAST_DETAILED_SCALE) {
      this.drawFlat(context, this.grid.bounds);
      return;
    }
    const resolution = RESOLUTIONS.find((pixels) => pixels >= deviceScale) ?? 128;
    const side = resolution < 32 ? 16 : 8;
    const seen = this.grid.clip(view);
    const deadline = performance.now() + PAINT_BUDGET_MS;
    // Whole device pixels leave no seam between two pieces.
    const snap = (tile: number, offset: number) =>
      (Math.round((tile - 0.5) * deviceScale + offset) - offset) / deviceScale;

    for (let top = seen.top - (seen.top % side); top <= seen.bottom; top += side) {
      for (let left = seen.left - (seen.left % side); left <= seen.right; left += side) {
        const bounds = { left, top, right: left + side - 1, bottom: top + side - 1 };
        const piece = this.piece(bounds, resolution, performance.now() < deadline);
        if (!piece) {
          this.drawFlat(context, this.grid.clip(bounds));
          continue;
        }
        const [x, y] = [snap(left, offsetX), snap(top, offsetY)];
        const [width, height] = [snap(left + side, offsetX) - x, snap(top + side, offsetY) - y];
        context.drawImage(piece.context.canvas, x, y, width, height);
      }
    }
    this.evict();
  }

  private drawFlat(context: Context, { left, top, right, bottom }: Bounds): void {
    const size = [right - left + 1, bottom - top + 1] as const;
    context.imageSmoothingEnabled = context.getTransform().a < 2;
    context.drawImage(this.overview.canvas, left, top, ...size, left - 0.5, top - 0.5, ...size);
    context.imageSmoothingEnabled = true;
  }

  /** With no time to paint, it makes do with a piece that is stale or of another resolution. */
  private piece(bounds: Bounds, resolution: number, hasTime: boolean): Piece | undefined {
    const side = bounds.right - bounds.left + 1;
    const key = `${bounds.left},${bounds.top},${side}`;
    let piece = this.pieces.get(key);
    const isCurrent =
      piece?.context.canvas.width === side * resolution &&
      !this.grid.hasChangedSince(piece.revision, widened(bounds, REACH_TILES));
    if (!isCurrent && hasTime) {
      this.pixels += (side * resolution) ** 2 - (piece?.context.canvas.width ?? 0) ** 2;
      const context = createContext(side * resolution, side * resolution);
      context.scale(resolution, resolution);
      context.translate(0.5 - bounds.left, 0.5 - bounds.top);
      paintTiles(context, this.grid, bounds);
      piece = { context, revision: this.grid.revision };
    }
    this.pieces.delete(key);
    if (piece) this.pieces.set(key, piece);
    return piece;
  }

  private evict(): void {
    for (const [key, piece] of this.pieces) {
      if (this.pixels <= KEPT_PIXELS) return;
      this.pixels -= piece.context.canvas.width ** 2;
      this.pieces.delete(key);
    }
  }
}
