// Keeps an actor for each entity within sight of the camera.
import { Group, MathUtils, Vector3 } from "three";
import { TICKS_PER_SECOND } from "../wire/world";
import { Actor } from "./actor";
import { SIGHT_METERS } from "./atmosphere";
import type { Model } from "./models";
import type { Moment } from "./playhead";
import type { Entity } from "./stream";

export type ColorOf = (team: string | undefined, playerId: string) => string;

const place = new Vector3();

export class Actors {
  readonly root = new Group();
  readonly byId = new Map<string, Actor>();
  /** Outlives the units, as their shots and drones do. */
  private readonly teams = new Map<string, string | undefined>();

  constructor(private readonly colorOf: ColorOf) {}

  colorOfPlayer(playerId: string): string {
    return this.colorOf(this.teams.get(playerId), playerId);
  }

  show({ from, to, part, frame }: Moment, eye: Vector3, models: Map<string, Model>): void {
    const next = new Map(to.entities.map((entity) => [entity.id, entity]));
    const unseen = new Map(this.byId);
    for (const entity of from.entities) {
      if (entity.kind === "unit") this.teams.set(entity.id, entity.team);
      if (place.fromArray(entity.position).distanceTo(eye) > SIGHT_METERS) continue;
      unseen.delete(entity.id);
      const actor = this.actorFor(entity, models.get(entity.model ?? ""));
      actor.pose(entity, next.get(entity.id), part);
      const color = this.colorOfEntity(entity);
      if (color) actor.paint(color);
      actor.showShield(frame / TICKS_PER_SECOND);
      if (entity.id === from.unit) {
        actor.fade(MathUtils.lerp(from.camera?.fade ?? 0, to.camera?.fade ?? 0, part));
      }
    }
    for (const [id, actor] of unseen) {
      actor.dispose();
      this.byId.delete(id);
    }
  }

  private colorOfEntity({ id, kind, owner, team }: Entity): string | undefined {
    if (kind === "unit" || team !== undefined) return this.colorOf(team, owner ?? id);
    if (owner !== undefined) return this.colorOfPlayer(owner);
    return kind === "corpse" ? this.colorOf(undefined, id) : undefined;
  }

  private actorFor(entity: Entity, model: Model | undefined): Actor {
    const known = this.byId.get(entity.id);
    // A unit keeps its id while it is a corpse.
    const isAlike = known?.entity.kind === entity.kind && known.entity.radius === entity.radius;
    if (isAlike && known.model === model) return known;
    known?.dispose();
    const actor = new Actor(entity, model);
    this.byId.set(entity.id, actor);
    this.root.add(actor.root);
    return actor;
  }
}
