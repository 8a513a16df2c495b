// What lingers for a moment: trails, flashes, sparks, shock waves and damage figures.
import { Chatter } from "../scene/chatter";
import { ahead, distance, radians } from "../scene/geometry";
import { unitIn, type Scene } from "../scene/scene";
import type { MatchEvent } from "../wire/event";
import { TICKS_PER_SECOND, type Point } from "../wire/world";
import * as paint from "./brush";
import { faded, type Brush } from "./brush";
import { colorOfOwner } from "./things";

const MAX_EFFECTS = 240;
const TRAIL_POINTS = 16;
const TRAIL_TICKS_APART = 3;
const MAX_TRAILS = 40;

/** Over a longer gap, as in a seek, what differs between two scenes did not just happen. */
const MAX_GAP_TICKS = TICKS_PER_SECOND;

/** Flashes go under the units, or a close fight would be one white blot. */
type Layer = "under" | "over";

interface Effect {
  at: Point;
  seconds: number;
  age: number;
  layer: Layer;
  /** `life` runs from 0 to 1. */
  draw(brush: Brush, life: number): void;
}

const easeOut = (life: number) => 1 - (1 - life) ** 3;

export class Effects {
  private readonly chatter = new Chatter(2);
  readonly muzzles = new Map<string, Point>();
  private effects: Effect[] = [];
  private readonly trails = new Map<string, Point[]>();
  private trailTick = 0;
  private figures = 0;
  private last: Scene | undefined;

  update(seconds: number, scene: Scene, events: MatchEvent[]): void {
    this.effects = this.effects.filter((effect) => (effect.age += seconds) < effect.seconds);
    const { last } = this;
    this.last = scene;
    if (!last || scene.tick < last.tick || scene.tick - last.tick > MAX_GAP_TICKS) {
      this.trails.clear();
      this.muzzles.clear();
      this.trailTick = scene.tick;
      // Where these were fired is not known, and any point this far off gives a full trail.
      for (const shot of scene.shots) this.muzzles.set(shot.id, ahead(shot.position, 0, 3));
    } else {
      this.followShots(last, scene);
      this.extendTrails(scene);
    }
    for (const event of events) this.react(event, scene);
  }

  drawTrails(brush: Brush, scene: Scene): void {
    const { context, scale } = brush;
    const units = scene.units.filter((unit) => paint.isInView(brush, unit.position, 5));
    if (units.length > MAX_TRAILS) return;
    for (const unit of units) {
      const points = this.trails.get(unit.id);
      if (!points || !unit.alive) continue;
      const { color } = scene.sides.of(unit);
      const width = Math.max(0.34, 3 / scale);
      points.forEach((from, index) => {
        const share = (index + 1) / points.length;
        const to = points[index + 1] ?? unit.position;
        paint.line(context, from, to, faded(color, 0.36 * share), width * share);
      });
    }
  }

  draw(brush: Brush, layer: Layer): void {
    for (const effect of this.effects) {
      if (effect.layer !== layer) continue;
      if (paint.isInView(brush, effect.at, 6)) effect.draw(brush, effect.age / effect.seconds);
    }
  }

  private extendTrails(scene: Scene): void {
    if (scene.tick - this.trailTick < TRAIL_TICKS_APART) return;
    this.trailTick = scene.tick;
    const before = new Map(this.trails);
    this.trails.clear();
    for (const { id, position, alive } of scene.units) {
      const points = before.get(id) ?? [];
      const hasJumped = distance(points.at(-1) ?? position, position) > 3;
      if (alive && !hasJumped) this.trails.set(id, [...points.slice(1 - TRAIL_POINTS), position]);
    }
  }

  private followShots(last: Scene, scene: Scene): void {
    const flying = new Set(scene.shots.map((shot) => shot.id));
    // Under fog a shot also comes and goes at the edge of sight, where nothing has happened.
    const isFogged = scene.viewerId !== undefined;
    for (const { id, position, ownerId } of scene.shots) {
      if (this.muzzles.has(id)) continue;
      this.muzzles.set(id, position);
      if (ownerId) this.flash(position, 1.4, colorOfOwner(scene, ownerId), 0.14);
    }
    for (const { id, position, ownerId } of last.shots) {
      if (flying.has(id)) continue;
      this.muzzles.delete(id);
      if (isFogged && !ownerId) continue;
      this.flash(position, 1, colorOfOwner(scene, ownerId), 0.2);
      this.sparks(position, 5, 0.7, "#ffe9c4");
    }
  }

  private react(event: MatchEvent, scene: Scene): void {
    const unit = "playerId" in event ? unitIn(scene, event.playerId) : undefined;
    const color = unit ? scene.sides.of(unit).color : "#ffffff";
    switch (event.type) {
      case "hit": {
        const harm = Math.round(event.damage - event.absorbed);
        this.flash(event.position, 1.7, harm > 0 ? "#c9803c" : "#4f9db8", 0.22);
        this.sparks(event.position, 10, 1.5, harm > 0 ? "#ffc46b" : "#9be8ff");
        this.figure(event.position, harm > 0 ? `−${harm}` : "blocked", "#ffe1e1");
        if (scene.viewerId) this.warning(event.position, event.fromBearingDegrees);
        break;
      }
      case "down":
        this.flash(event.position, 5.5, "#ffb066", 0.7);
        this.flash(event.position, 2.5, "#ffffff", 0.3);
        this.wave(event.position, 3.6, color);
        this.sparks(event.position, 28, 3.4, "#ffc46b", 0.9);
        break;
      case "siphoned": {
        const bodies = [...scene.units, ...scene.objects];
        const from = bodies.find((body) => body.id === event.targetId)?.position;
        if (unit && from) this.beam(from, unit.position, `+${Math.round(event.gained)}`);
        break;
      }
      case "scored":
        for (const zone of scene.zones) {
          const isIt = zone.kind === "goal" ? zone.team !== event.side : zone.team === event.side;
          if (isIt && zone.kind !== "stand")
            this.wave(zone.position, 6, scene.sides.sideStyle(event.side).color);
        }
        break;
      case "signal": {
        const sender = unitIn(scene, event.fromId);
        if (sender && this.chatter.isNews(event)) {
          this.wave(sender.position, 1.4, scene.sides.of(sender).color);
        }
        break;
      }
      case "hit-wall":
      case "landed":
        if (unit) this.sparks(unit.position, 8, 1.1, "#b9c8e4");
        break;
      case "respawned":
      case "checkpoint":
      case "kicked":
        if (unit) this.wave(unit.position, event.type === "kicked" ? 1.3 : 2.4, color);
        break;
      default:
    }
  }

  private add(at: Point, seconds: number, draw: Effect["draw"], layer: Layer = "over"): void {
    if (this.effects.length >= MAX_EFFECTS) this.effects.shift();
    this.effects.push({ at, seconds, age: 0, layer, draw });
  }

  private flash(at: Point, radius: number, color: string, seconds: number): void {
    this.add(
      at,
      seconds,
      ({ context }, life) => paint.glow(context, at, radius, color, 1 - life),
      "under",
    );
  }

  private wave(at: Point, radius: number, color: string): void {
    this.add(at, 0.7, ({ context }, life) => {
      const width = 0.03 + 0.05 * radius * (1 - life);
      paint.ring(context, at, radius * easeOut(life), faded(color, 0.8 * (1 - life)), width);
    });
  }

  private sparks(at: Point, count: number, meters: number, color: string, seconds = 0.4): void {
    const rays = Array.from({ length: count }, () => ({
      heading: Math.random() * 360,
      length: meters * (0.35 + Math.random() * 0.65),
    }));
    this.add(at, seconds, ({ context, scale }, life) => {
      context.beginPath();
      for (const { heading, length } of rays) {
        const tail = ahead(at, heading, length * easeOut(life * 0.7));
        const head = ahead(at, heading, length * easeOut(life));
        context.moveTo(tail.x, tail.y);
        context.lineTo(head.x, head.y);
      }
      paint.strokePath(context, faded(color, 1 - life), Math.max(0.045, 1 / scale));
    });
  }

  private figure(at: Point, text: string, color: string): void {
    // Each goes its own way, clear of the name above, so that a volley's figures can all be read.
    const heading = -20 + ((this.figures++ * 137) % 220);
    this.add(at, 0.8, (brush, life) => {
      if (brush.scale < 20) return;
      brush.context.globalAlpha = Math.min(1, 2.5 * (1 - life));
      paint.label(brush, text, ahead(at, heading, 1 + 0.6 * easeOut(life)), color, 13);
      brush.context.globalAlpha = 1;
    });
  }

  private beam(from: Point, to: Point, text: string): void {
    this.figure(to, text, "#35f0b0");
    this.add(to, 0.5, ({ context }, life) => {
      paint.line(context, from, to, faded("#35f0b0", 1 - life), 0.16 * (1 - life) + 0.02);
    });
  }

  /** Points to where a shot came from, which under fog may be all that is known of it. */
  private warning(at: Point, bearing: number): void {
    this.add(at, 1.2, ({ context }, life) => {
      const middle = radians(bearing);
      context.beginPath();
      context.arc(at.x, at.y, 1.7, middle - 0.4, middle + 0.4);
      paint.strokePath(context, faded("#ff4d6d", 1 - life), 0.18);
    });
  }
}
