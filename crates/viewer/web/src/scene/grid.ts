// A map's tiles, known in whole or in part, with a record of where they last changed.
import type { Ground, MapView } from "../wire/world";

const BLOCK_TILES = 8;
const MAX_SIDE_TILES = 512;

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const isSolid = (ground: Ground | undefined) =>
  ground?.terrain === "wall" || ground?.terrain === "rift-wall";

export class Grid {
  /** Rises with each change. */
  revision = 0;
  private readonly tiles: (Ground | undefined)[];
  private readonly blockRevisions: Uint32Array;
  private readonly blocksAcross: number;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    if (!(width <= MAX_SIDE_TILES && height <= MAX_SIDE_TILES)) {
      throw new Error(`A map has at most ${MAX_SIDE_TILES} tiles a side.`);
    }
    this.tiles = new Array<Ground | undefined>(width * height).fill(undefined);
    this.blocksAcross = Math.ceil(width / BLOCK_TILES);
    this.blockRevisions = new Uint32Array(this.blocksAcross * Math.ceil(height / BLOCK_TILES));
  }

  static of(map: MapView): Grid {
    const grid = new Grid(map.width, map.height);
    map.rows.forEach((row, y) => {
      let x = 0;
      for (const glyph of row) grid.set(x++, y, map.legend[glyph]);
    });
    return grid;
  }

  /** Undefined off the map, and for a tile that is not known. */
  at(x: number, y: number): Ground | undefined {
    return this.has(x, y) ? this.tiles[y * this.width + x] : undefined;
  }

  set(x: number, y: number, ground: Ground | undefined): void {
    const old = this.at(x, y);
    if (old?.terrain === ground?.terrain && old?.elevationMeters === ground?.elevationMeters)
      return;
    if (!this.has(x, y)) return;
    this.tiles[y * this.width + x] = ground;
    this.blockRevisions[block(y) * this.blocksAcross + block(x)] = ++this.revision;
  }

  /** Whether a tile within the bounds may have changed after that revision. */
  hasChangedSince(revision: number, bounds: Bounds): boolean {
    if (revision === this.revision) return false;
    const { left, top, right, bottom } = this.clip(bounds);
    for (let y = block(top); y <= block(bottom); y++) {
      for (let x = block(left); x <= block(right); x++) {
        if ((this.blockRevisions[y * this.blocksAcross + x] ?? 0) > revision) return true;
      }
    }
    return false;
  }

  /** Visits the known tiles within the bounds, row by row. */
  each(bounds: Bounds, visit: (ground: Ground, x: number, y: number) => void): void {
    const { left, top, right, bottom } = this.clip(bounds);
    for (let y = top; y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const ground = this.tiles[y * this.width + x];
        if (ground) visit(ground, x, y);
      }
    }
  }

  get bounds(): Bounds {
    return { left: 0, top: 0, right: this.width - 1, bottom: this.height - 1 };
  }

  /** The tiles of the map that the bounds touch. */
  clip({ left, top, right, bottom }: Bounds): Bounds {
    return {
      left: Math.max(0, Math.round(left)),
      top: Math.max(0, Math.round(top)),
      right: Math.min(this.width - 1, Math.round(right)),
      bottom: Math.min(this.height - 1, Math.round(bottom)),
    };
  }

  private has(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }
}

const block = (tile: number) => Math.floor(tile / BLOCK_TILES);

export function widened({ left, top, right, bottom }: Bounds, by: number): Bounds {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}
