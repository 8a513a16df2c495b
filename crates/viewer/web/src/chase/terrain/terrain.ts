// The map as chunks of mesh, which exist only near the camera.
import { Group, type Vector3 } from "three";
import { Grid, widened, type Bounds } from "../../scene/grid";
import type { MapView } from "../../wire/world";
import { SIGHT_METERS } from "../atmosphere";
import { drawnIn } from "../disposal";
import { Quads } from "./quads";
import { paintSurfaces, type Surfaces } from "./surfaces";
import { addTile } from "./tiles";

const CHUNK_TILES = 24;
/** A tile's faces depend on its neighbours' heights, and a wall's height on its own neighbours. */
const REACH_TILES = 2;

interface Chunk {
  bounds: Bounds;
  revision: number;
  meshes: Group;
}

function distance({ left, top, right, bottom }: Bounds, { x, z }: Vector3): number {
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - z, 0, z - bottom));
}

export class Terrain {
  readonly root = new Group();
  grid = new Grid(0, 0);
  private readonly chunks = new Map<string, Chunk>();
  private readonly surfaces: Surfaces;

  constructor(anisotropy: number) {
    this.root.name = "terrain";
    this.surfaces = paintSurfaces(anisotropy);
  }

  setMap(map: MapView): void {
    const isResized = map.width !== this.grid.width || map.height !== this.grid.height;
    if (isResized) this.grid = new Grid(map.width, map.height);
    Grid.of(map).each(this.grid.bounds, (ground, x, y) => this.grid.set(x, y, ground));
    this.drop(
      ({ revision, bounds }) =>
        isResized || this.grid.hasChangedSince(revision, widened(bounds, REACH_TILES)),
    );
  }

  show(eye: Vector3, seconds: number): void {
    this.drop(({ bounds }) => distance(bounds, eye) > SIGHT_METERS + CHUNK_TILES / 2);
    for (let top = 0; top < this.grid.height; top += CHUNK_TILES) {
      for (let left = 0; left < this.grid.width; left += CHUNK_TILES) {
        const bounds = { left, top, right: left + CHUNK_TILES - 1, bottom: top + CHUNK_TILES - 1 };
        if (distance(bounds, eye) <= SIGHT_METERS) this.build(bounds);
      }
    }
    this.surfaces.rift.emissiveIntensity = 1 + 0.3 * Math.sin(seconds * 3.1);
    this.surfaces.hazard.emissiveIntensity = 0.55 + 0.2 * Math.sin(seconds * 4);
    this.surfaces.well.emissiveIntensity = 1 + 0.25 * Math.sin(seconds * 2);
  }

  private build(bounds: Bounds): void {
    const key = `${bounds.left},${bounds.top}`;
    if (this.chunks.has(key)) return;
    const quads = new Quads();
    this.grid.each(bounds, (ground, x, y) => addTile(quads, this.grid, ground, x, y));
    const meshes = quads.meshes(this.surfaces);
    this.chunks.set(key, { bounds, revision: this.grid.revision, meshes });
    this.root.add(meshes);
  }

  private drop(isUnwanted: (chunk: Chunk) => boolean): void {
    for (const [key, chunk] of this.chunks) {
      if (!isUnwanted(chunk)) continue;
      for (const mesh of drawnIn(chunk.meshes)) mesh.geometry.dispose();
      chunk.meshes.removeFromParent();
      this.chunks.delete(key);
    }
  }
}
