// Zones, each a ring on the floor with a low curtain of light; and the closing ring, a tall one.
import {
  AdditiveBlending,
  CircleGeometry,
  Color,
  CylinderGeometry,
  DoubleSide,
  Group,
  Mesh,
  ShaderMaterial,
  type BufferGeometry,
} from "three";
import { RING_COLOR } from "../tactical/markings";
import type { Ring, Zone } from "../wire/world";
import type { ColorOf } from "./actors";
import { discard } from "./disposal";

const UNHELD = "#d7e6ff";
const CONTESTED = "#ffe66b";
const RING_HEIGHT_METERS = 7;

const vertexShader = /* glsl */ `
  varying vec3 place;
  void main() {
    place = position;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const DISC = /* glsl */ `
  float reach = length(place.xz);
  float dashes = smoothstep(-0.2, 0.2, sin(atan(place.z, place.x) * 18.0 + seconds * 1.5));
  float glow = 0.03 + 0.16 * pow(reach, 4.0) + 0.7 * smoothstep(0.955, 0.97, reach)
    + 0.35 * dashes * (1.0 - smoothstep(0.012, 0.022, abs(reach - 0.86)));`;

const CURTAIN = /* glsl */ `
  float glow = pow(max(0.0, 1.0 - place.y), 3.0) * (0.24 + 0.06 * sin(place.y * 30.0 - seconds * 4.0));`;

export function colorOfZone({ contested, holder, team }: Zone, colorOf: ColorOf): string {
  const side = holder ?? team;
  if (contested) return CONTESTED;
  return side === undefined ? UNHELD : colorOf(side, side);
}

class Marker {
  readonly root = new Group();
  readonly uniforms = { color: { value: new Color() }, seconds: { value: 0 } };

  constructor(hasDisc = true) {
    if (hasDisc) this.add(new CircleGeometry(1, 64).rotateX(-Math.PI / 2), DISC);
    this.add(new CylinderGeometry(1, 1, 1, 64, 1, true).translate(0, 0.5, 0), CURTAIN);
  }

  private add(geometry: BufferGeometry, glow: string): void {
    const fragmentShader = /* glsl */ `
      uniform vec3 color;
      uniform float seconds;
      varying vec3 place;
      void main() {
        ${glow}
        gl_FragColor = vec4(color, glow);
        #include <colorspace_fragment>
      }`;
    const material = new ShaderMaterial({
      uniforms: this.uniforms,
      vertexShader,
      fragmentShader,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      blending: AdditiveBlending,
    });
    this.root.add(new Mesh(geometry, material));
  }
}

export class Zones {
  readonly root = new Group();
  private readonly markers: Marker[] = [];
  private readonly ring = new Marker(false);

  constructor(private readonly colorOf: ColorOf) {
    this.ring.uniforms.color.value.set(RING_COLOR).multiplyScalar(2);
  }

  showRing(ring: Ring | undefined, seconds: number): void {
    const { root, uniforms } = this.ring;
    if (!ring) return void root.removeFromParent();
    if (!root.parent) this.root.add(root);
    root.position.set(ring.position.x, 0, ring.position.y);
    root.scale.set(ring.radiusMeters, RING_HEIGHT_METERS, ring.radiusMeters);
    uniforms.seconds.value = seconds;
  }

  show(zones: Zone[], seconds: number): void {
    for (const spare of this.markers.splice(zones.length)) discard(spare.root);
    zones.forEach((zone, index) => {
      const { root, uniforms } = (this.markers[index] ??= new Marker());
      if (!root.parent) this.root.add(root);
      root.position.set(zone.position.x, zone.position.z + 0.015, zone.position.y);
      root.scale.set(zone.radiusMeters, 1.3, zone.radiusMeters);
      uniforms.color.value.set(colorOfZone(zone, this.colorOf));
      uniforms.seconds.value = seconds;
    });
  }
}
