// What crosses the air between bodies: shots, tow ropes and hack beams.
import { Color, Group, PointLight, Vector3, type Camera } from "three";
import { grain } from "../tactical/tile-surfaces";
import { TICKS_PER_SECOND } from "../wire/world";
import type { Actor } from "./actor";
import { SIGHT_METERS } from "./atmosphere";
import { blendVector } from "./blend";
import type { Actors } from "./actors";
import { Glows } from "./glows";
import type { Moment } from "./playhead";

const CORE = new Color("#ffffff");
const ROPE = new Color("#c99a45");
const HACK = new Color("#7dffb2");
const LINKS = 12;

const above = ({ root, entity }: Actor, radii: number) =>
  root.position.clone().setY(root.position.y + entity.radius * radii);

export class Beams {
  private readonly glows: Glows;
  /** Only the nearest shot lights its surroundings, as each light is paid for in every pixel. */
  private readonly light = new PointLight("#ffffff", 0, 6);
  readonly root = new Group();

  constructor(private readonly camera: Camera) {
    this.glows = new Glows(camera);
    this.root.add(this.glows.root, this.light);
  }

  show(moment: Moment, actors: Actors): void {
    this.glows.clear();
    this.showShots(moment, actors);
    for (const actor of actors.byId.values()) {
      const { tow = "", hack = "", kind } = actor.entity;
      const [towed, hacked] = [actors.byId.get(tow), actors.byId.get(hack)];
      if (towed) this.showRope(above(actor, 1.9), above(towed, 1.5));
      if (hacked) this.showHack(above(actor, 2.4), above(hacked, 1.5), moment.frame);
      if (kind === "drone") this.glows.halo(actor.root.position, 0.4, actor.color);
    }
  }

  private showShots({ from, to, part, frame }: Moment, actors: Actors): void {
    const next = new Map(to.shots.map((shot) => [shot.id, shot.position]));
    let nearest = SIGHT_METERS;
    this.light.intensity = 0;
    for (const shot of from.shots) {
      const velocity = new Vector3(...shot.velocity);
      const [head, goal] = [new Vector3(...shot.position), next.get(shot.id)];
      if (goal) blendVector(head, shot.position, goal, part);
      else head.addScaledVector(velocity, (frame - from.frame) / TICKS_PER_SECOND);
      const distance = head.distanceTo(this.camera.position);
      if (distance > SIGHT_METERS) continue;
      const color = new Color(actors.colorOfPlayer(shot.owner));
      const behind = (meters: number) => velocity.clone().setLength(-meters).add(head);
      this.glows.rod(head, behind(0.3), 0.025, CORE);
      this.glows.rod(head, behind(0.4), 0.05, color);
      this.glows.rod(behind(0.4), behind(0.8), 0.02, color);
      this.glows.halo(head, 0.5, color);
      if (distance > nearest) continue;
      nearest = distance;
      this.light.position.copy(head);
      this.light.color.copy(color);
      this.light.intensity = 7;
    }
  }

  private showRope(from: Vector3, to: Vector3): void {
    this.chain(from, to, 0.012, ROPE, (point, part) => (point.y -= 0.4 * part * (1 - part)));
  }

  private showHack(from: Vector3, to: Vector3, frame: number): void {
    for (const strand of [0, 1]) {
      this.chain(from, to, 0.007, HACK, (point, part) => {
        const stray = (axis: number) =>
          (grain(part * LINKS, frame / 4, strand * 3 + axis) - 0.5) * 0.6 * part * (1 - part);
        point.add(new Vector3(stray(0), stray(1), stray(2)));
      });
    }
  }

  /** Links two points with rods, whose joints `bend` moves off the straight line. */
  private chain(
    from: Vector3,
    to: Vector3,
    radius: number,
    color: Color,
    bend: (point: Vector3, part: number) => unknown,
  ): void {
    let last = from;
    for (let link = 1; link <= LINKS; link++) {
      const point = from.clone().lerp(to, link / LINKS);
      bend(point, link / LINKS);
      this.glows.rod(last, point, radius, color);
      last = point;
    }
    this.glows.halo(to, 0.3, color);
  }
}
