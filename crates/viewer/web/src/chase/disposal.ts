// Frees what objects hold on the graphics card.
import { Texture, type BufferGeometry, type Material, type Mesh, type Object3D } from "three";

export type Drawn = Mesh<BufferGeometry, Material>;

/** Every mesh and cloud of points at or under the object. */
export function drawnIn(root: Object3D): Drawn[] {
  const found: Drawn[] = [];
  root.traverse((object) => {
    if ("geometry" in object) found.push(object as Drawn);
  });
  return found;
}

/** For an object whose geometries, materials and textures are all its own. */
export function discard(root: Object3D): void {
  root.removeFromParent();
  for (const { geometry, material } of drawnIn(root)) {
    geometry.dispose();
    material.dispose();
    for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
  }
}
