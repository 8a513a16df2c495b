// Rods and halos of light, listed again for each picture and drawn in one call each.
import {
  AdditiveBlending,
  Color,
  CylinderGeometry,
  DataTexture,
  Group,
  InstancedMesh,
  LinearFilter,
  MeshBasicMaterial,
  Object3D,
  PlaneGeometry,
  Vector3,
  type BufferGeometry,
  type Camera,
} from "three";

const CAPACITY = 2048;
const UP = new Vector3(0, 1, 0);

const stamp = new Object3D();
const span = new Vector3();

function haloTexture(): DataTexture {
  const side = 64;
  const texels = new Uint8Array(side * side * 4).fill(255);
  const offCentre = (index: number) => ((index + 0.5) / side) * 2 - 1;
  for (let texel = 0; texel < side * side; texel++) {
    const out = Math.hypot(offCentre(texel % side), offCentre(Math.floor(texel / side)));
    texels[texel * 4 + 3] = 255 * Math.max(0, 1 - out) ** 2.5;
  }
  return Object.assign(new DataTexture(texels, side, side), {
    magFilter: LinearFilter,
    minFilter: LinearFilter,
    needsUpdate: true,
  });
}

function batch(name: string, geometry: BufferGeometry, map: DataTexture | null): InstancedMesh {
  const additive = { transparent: true, depthWrite: false, blending: AdditiveBlending };
  const material = new MeshBasicMaterial({ ...additive, map, fog: false, toneMapped: false });
  const mesh = new InstancedMesh(geometry, material, CAPACITY);
  mesh.name = name;
  mesh.frustumCulled = false;
  // The colours must exist before the first picture, which is when the shader is chosen.
  mesh.setColorAt(0, new Color());
  return mesh;
}

function append(mesh: InstancedMesh, color: Color): void {
  if (mesh.count === CAPACITY) return;
  stamp.updateMatrix();
  mesh.setMatrixAt(mesh.count, stamp.matrix);
  mesh.setColorAt(mesh.count++, color);
  mesh.instanceMatrix.needsUpdate = true;
  if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
}

export class Glows {
  private readonly rods = batch("rods", new CylinderGeometry(1, 1, 1, 6), null);
  private readonly halos = batch("halos", new PlaneGeometry(2, 2), haloTexture());
  readonly root = new Group().add(this.rods, this.halos);

  constructor(private readonly camera: Camera) {}

  clear(): void {
    this.rods.count = this.halos.count = 0;
  }

  rod(from: Vector3, to: Vector3, radius: number, color: Color): void {
    span.subVectors(to, from);
    stamp.position.lerpVectors(from, to, 0.5);
    stamp.scale.set(radius, span.length(), radius);
    stamp.quaternion.setFromUnitVectors(UP, span.normalize());
    append(this.rods, color);
  }

  halo(at: Vector3, radius: number, color: Color): void {
    stamp.position.copy(at);
    stamp.scale.setScalar(radius);
    stamp.quaternion.copy(this.camera.quaternion);
    append(this.halos, color);
  }
}
