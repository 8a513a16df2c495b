// Puts one moment of the stage into a three.js scene, and renders it.
import { NeutralToneMapping, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import { TICKS_PER_SECOND } from "../wire/world";
import { Atmosphere, SKY_METERS } from "./atmosphere";
import { Beams } from "./beams";
import { blendVector, hasJumped } from "./blend";
import { Actors, type ColorOf } from "./actors";
import type { Model } from "./models";
import { NameTags, type Tag } from "./name-tags";
import { Particles } from "./particles";
import type { Moment } from "./playhead";
import type { Step } from "./stream";
import { Terrain } from "./terrain/terrain";
import { colorOfZone, Zones } from "./zones";

/** Where a name floats, in body radii above the feet. */
const TAG_RADII = 4.6;
/** The stage keeps the near plane out of walls up to this aspect, so a wider picture zooms in. */
const WIDEST_ASPECT = 2.4;

export class Picture {
  readonly tags = new NameTags();
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(60, 1, 0.1, SKY_METERS * 1.1);
  private readonly atmosphere = new Atmosphere(this.scene);
  private readonly beams = new Beams(this.camera);
  private readonly particles = new Particles();
  private readonly renderer: WebGLRenderer;
  private readonly terrain: Terrain;
  private readonly actors: Actors;
  private readonly zones: Zones;

  constructor(
    readonly canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
    private readonly colorOf: ColorOf,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.terrain = new Terrain(Math.min(4, this.renderer.capabilities.getMaxAnisotropy()));
    this.actors = new Actors(colorOf);
    this.zones = new Zones(colorOf);
    const layers = [this.terrain, this.actors, this.zones, this.beams, this.particles];
    this.scene.add(this.camera, ...layers.map(({ root }) => root));
  }

  /** Takes what a step says only once. */
  take(step: Step): void {
    if (step.map) this.terrain.setMap(step.map);
    this.particles.take(step);
  }

  /** `detail` is the share of the screen's resolution to use. */
  resize(width: number, height: number, detail: number): void {
    const pixelRatio = Math.min(devicePixelRatio, 2) * detail;
    this.atmosphere.setDetail(detail);
    const pixels = (size: number) => Math.max(1, Math.round(size * pixelRatio));
    this.camera.aspect = width / height;
    if (this.canvas.width === pixels(width) && this.canvas.height === pixels(height)) return;
    this.renderer.setSize(pixels(width), pixels(height), false);
  }

  /** `overtime` is the seconds since the match ended, in which its last particles die away. */
  draw(moment: Moment, models: Map<string, Model>, overtime: number): void {
    const seconds = moment.frame / TICKS_PER_SECOND;
    this.aim(moment);
    this.atmosphere.follow(this.camera);
    this.terrain.show(this.camera.position, seconds);
    this.actors.show(moment, this.camera.position, models);
    this.zones.show(moment.from.zones, seconds);
    this.zones.showRing(moment.from.ring, seconds);
    this.beams.show(moment, this.actors);
    this.particles.show(seconds + overtime, this.camera, this.canvas.height);
    this.renderer.render(this.scene, this.camera);
    this.tags.show(this.tagsOf(moment.from), this.camera, this.terrain.grid);
  }

  /** Losing the context frees all that is on the graphics card, and browsers allow only a few. */
  dispose(): void {
    this.renderer.dispose();
    if (!this.renderer.getContext().isContextLost()) this.renderer.forceContextLoss();
  }

  private aim({ from: { camera: from }, to: { camera: next }, part }: Moment): void {
    if (!from) return;
    const to = next && !hasJumped(from.position, next.position) ? next : from;
    const eye = blendVector(this.camera.position, from.position, to.position, part);
    this.camera.lookAt(blendVector(new Vector3(), from.forward, to.forward, part).add(eye));
    this.camera.fov = from.fov_y + (to.fov_y - from.fov_y) * part;
    this.camera.zoom = Math.max(1, this.camera.aspect / WIDEST_ASPECT);
    this.camera.near = from.near;
    this.camera.updateProjectionMatrix();
  }

  private tagsOf({ unit, zones }: Step): Tag[] {
    const tags = zones.map((zone) => ({
      text: zone.id,
      color: colorOfZone(zone, this.colorOf),
      at: new Vector3(zone.position.x, zone.position.z + 2.1, zone.position.y),
    }));
    for (const { entity, root } of this.actors.byId.values()) {
      if (entity.kind !== "unit" || entity.id === unit) continue;
      const at = root.position.clone().setY(root.position.y + entity.radius * TAG_RADII);
      tags.push({ text: entity.name, color: this.actors.colorOfPlayer(entity.id), at });
    }
    return tags;
  }
}
