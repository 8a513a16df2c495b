// The stage's bursts and emitters. A particle is written once, and a shader works out its flight.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  Points,
  ShaderMaterial,
  Vector3,
  type PerspectiveCamera,
} from "three";
import { TICKS_PER_SECOND } from "../wire/world";
import { discard } from "./disposal";
import type { Preset, Step, V3 } from "./stream";

/** A preset's pool bounds one burst or emitter, and a crowd has many alive at once. */
const POOLS_AT_ONCE = 64;
const MOST_PARTICLES = 16_384;
const UNBORN = 1e9;

const vertexShader = /* glsl */ `
  uniform float now, life, size, gravity, cover, pixelsPerMeter;
  attribute vec3 velocity;
  attribute float born;
  varying float left;
  void main() {
    float age = now - born;
    left = 1.0 - age / life;
    vec3 place = position + velocity * age - vec3(0.0, 0.5 * gravity * age * age, 0.0);
    vec4 seen = modelViewMatrix * vec4(place, 1.0);
    bool isAlive = age >= 0.0 && left > 0.0;
    // The soft edge takes up half of the sprite. Sparks dwindle, and smoke spreads.
    float width = 2.0 * size * mix(mix(0.2, 1.6, cover), 1.0, left);
    gl_PointSize = isAlive ? width * pixelsPerMeter / max(0.1, -seen.z) : 1.0;
    gl_Position = isAlive ? projectionMatrix * seen : vec4(2.0, 2.0, 2.0, 1.0);
  }`;

const fragmentShader = /* glsl */ `
  uniform vec3 color;
  uniform float cover;
  varying float left;
  void main() {
    float body = pow(max(0.0, 1.0 - length(gl_PointCoord * 2.0 - 1.0)), 1.5);
    float alpha = body * min(1.0, left * 1.6) * mix(1.7, 0.8, cover);
    gl_FragColor = vec4(color * alpha, alpha * cover);
  }`;

class Cloud {
  readonly points: Points;
  readonly uniforms;
  private readonly origins: BufferAttribute;
  private readonly velocities: BufferAttribute;
  private readonly births: BufferAttribute;
  private emitted = 0;

  constructor(
    name: string,
    private readonly preset: Preset,
  ) {
    const capacity = Math.max(1, Math.min(preset.pool * POOLS_AT_ONCE, MOST_PARTICLES));
    this.origins = new BufferAttribute(new Float32Array(capacity * 3), 3);
    this.velocities = new BufferAttribute(new Float32Array(capacity * 3), 3);
    this.births = new BufferAttribute(new Float32Array(capacity).fill(UNBORN), 1);
    const color = new Color(preset.color).convertLinearToSRGB();
    this.uniforms = {
      now: { value: 0 },
      pixelsPerMeter: { value: 0 },
      life: { value: preset.seconds },
      size: { value: preset.size },
      gravity: { value: preset.gravity ?? 0 },
      color: { value: color },
      // Bright particles are sparks, which add light. Dim ones are smoke or dust, which hide it.
      cover: { value: Math.max(color.r, color.g, color.b) > 0.85 ? 0.15 : 1 },
    };
    const geometry = new BufferGeometry()
      .setAttribute("position", this.origins)
      .setAttribute("velocity", this.velocities)
      .setAttribute("born", this.births);
    geometry.setDrawRange(0, 0);
    const blended = { transparent: true, depthWrite: false, premultipliedAlpha: true };
    const shader = { uniforms: this.uniforms, vertexShader, fragmentShader };
    this.points = new Points(geometry, new ShaderMaterial({ ...shader, ...blended }));
    this.points.name = `particles:${name}`;
    this.points.frustumCulled = false;
  }

  /** The particles are born at even times from `first` to `last`, in seconds. */
  emit(at: V3, count: number, first: number, last: number): void {
    const velocity = new Vector3();
    const made = Math.min(count, this.preset.pool);
    for (let particle = 1; particle <= made; particle++) {
      const slot = this.emitted++ % this.births.count;
      velocity.randomDirection().multiplyScalar(this.preset.speed * (0.4 + 0.6 * Math.random()));
      this.origins.setXYZ(slot, ...at);
      this.velocities.setXYZ(slot, velocity.x, velocity.y, velocity.z);
      this.births.setX(slot, first + ((last - first) * particle) / made);
    }
    this.origins.needsUpdate = this.velocities.needsUpdate = this.births.needsUpdate = true;
    this.points.geometry.setDrawRange(0, Math.min(this.emitted, this.births.count));
  }
}

export class Particles {
  readonly root = new Group();
  private readonly clouds = new Map<string, Cloud>();
  private totals = new Map<string, number>();
  private lastSeconds = 0;

  /** Each is stamped with its own time, so it shows only when the playhead gets there. */
  take({ setup, frame, bursts, emitters }: Step): void {
    if (setup) this.reset(setup.particles);
    for (const burst of bursts) {
      const born = burst.frame / TICKS_PER_SECOND;
      this.clouds.get(burst.preset)?.emit(burst.position, burst.count, born, born);
    }
    const seconds = frame / TICKS_PER_SECOND;
    const totals = new Map<string, number>();
    for (const { entity, preset, position, emitted } of emitters) {
      const key = `${entity} ${preset}`;
      // What was emitted before the first step is long gone.
      const count = setup ? 0 : emitted - (this.totals.get(key) ?? 0);
      if (count > 0) this.clouds.get(preset)?.emit(position, count, this.lastSeconds, seconds);
      totals.set(key, emitted);
    }
    this.totals = totals;
    this.lastSeconds = seconds;
  }

  show(seconds: number, camera: PerspectiveCamera, heightPixels: number): void {
    for (const { uniforms } of this.clouds.values()) {
      uniforms.now.value = seconds;
      uniforms.pixelsPerMeter.value = (heightPixels / 2) * camera.projectionMatrix.elements[5];
    }
  }

  private reset(presets: Record<string, Preset>): void {
    for (const { points } of this.clouds.values()) discard(points);
    this.clouds.clear();
    for (const [name, preset] of Object.entries(presets)) {
      const cloud = new Cloud(name, preset);
      this.clouds.set(name, cloud);
      this.root.add(cloud.points);
    }
  }
}
