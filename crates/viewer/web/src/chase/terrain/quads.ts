// Gathers the terrain's faces, and makes a mesh for each surface.
import { BufferGeometry, Color, Float32BufferAttribute, Group, Mesh } from "three";
import type { V3 } from "../stream";
import type { Surface, Surfaces } from "./surfaces";

export interface Corner {
  at: V3;
  uv?: [number, number];
  /** A number is a grey. */
  color: Color | number;
}

const UNLIT: Surface[] = ["trim", "aura"];

export class Quads {
  private readonly corners = new Map<Surface, Corner[]>();

  /** Takes four corners, anticlockwise as seen from the front. */
  add(surface: Surface, corners: Corner[]): void {
    const all = this.corners.get(surface) ?? [];
    all.push(...corners);
    this.corners.set(surface, all);
  }

  meshes(surfaces: Surfaces): Group {
    const group = new Group();
    for (const [surface, corners] of this.corners) {
      const attribute = (size: number, read: (corner: Corner) => number[]) =>
        new Float32BufferAttribute(corners.flatMap(read), size);
      const geometry = new BufferGeometry();
      geometry.setAttribute(
        "position",
        attribute(3, ({ at }) => at),
      );
      geometry.setAttribute(
        "uv",
        attribute(2, ({ uv }) => uv ?? [0, 0]),
      );
      geometry.setAttribute(
        "color",
        attribute(3, ({ color }) =>
          color instanceof Color ? color.toArray() : [color, color, color],
        ),
      );
      geometry.setIndex(
        corners.flatMap((_, i) => (i % 4 ? [] : [i, i + 1, i + 2, i, i + 2, i + 3])),
      );
      geometry.computeVertexNormals();
      const mesh = new Mesh(geometry, surfaces[surface]);
      mesh.name = surface;
      mesh.castShadow = mesh.receiveShadow = !UNLIT.includes(surface);
      group.add(mesh);
    }
    return group;
  }
}
