// Draws what is neither ground nor a unit: objects, corpses, ropes, hacks, drones and shots.
import { ahead, clamp, distance, TURN } from "../scene/geometry";
import { unitIn, type Scene } from "../scene/scene";
import type { ArenaObject, Corpse, Point } from "../wire/world";
import * as paint from "./brush";
import { faded, INK, type Brush, type Context } from "./brush";

const CELL_LIGHT = "#35f0b0";
const HACK_LIGHT = "#c9a2ff";
const ROPE = "#e8d9b0";

/** Under fog a shot's owner is not told. */
const STRANGER_SHOT = "#ff4d6d";

const WRECK = "M-.9-.3-.45-.85 .1-.6 .55-.8 .9-.15 .6 .2 .75 .7 .05 .9-.3 .55-.8 .6Z";
const BOLT = "M.2-.8-.45 .12H-.05L-.2 .8 .45-.12H.05Z";
const PENNANT = "M0-.6 1.35 0 0 .6Z";
const HEXAGON = "M1 0 .5 .87H-.5L-1 0-.5-.87H.5Z";

export function colorOfOwner(scene: Scene, ownerId: string | undefined): string {
  const owner = unitIn(scene, ownerId);
  return owner ? scene.sides.of(owner).color : STRANGER_SHOT;
}

const CENTER = { x: 0, y: 0 };

type Art = (context: Context, object: ArenaObject, scene: Scene) => void;

/** Each object is drawn at a radius of 1, and scaled. */
const OBJECT_ART: { crate: Art } & Partial<Record<ArenaObject["kind"], Art>> = {
  crate(context) {
    context.fillStyle = "#7a6440";
    context.fillRect(-0.88, -0.88, 1.76, 1.76);
    paint.line(context, { x: -0.8, y: -0.8 }, { x: 0.8, y: 0.8 }, "#463920", 0.22);
    paint.line(context, { x: 0.8, y: -0.8 }, { x: -0.8, y: 0.8 }, "#463920", 0.22);
    context.beginPath();
    context.rect(-0.8, -0.8, 1.6, 1.6);
    paint.strokePath(context, "#c4a56a", 0.18);
  },
  "tow-target"(context) {
    paint.emblem(context, HEXAGON, CENTER, 1.15, "#d8c690");
    paint.emblem(context, HEXAGON, CENTER, 0.9, "#5c5238");
    paint.ring(context, CENTER, 0.4, ROPE, 0.2);
  },
  "energy-cell"(context, { energy }) {
    const light = energy === 0 ? "#52626a" : CELL_LIGHT;
    if (energy !== 0) paint.glow(context, CENTER, 4.5, light, 0.6);
    paint.disc(context, 0, 0, 1.2, "#06231e");
    paint.ring(context, CENTER, 1.15, light, 0.2);
    paint.emblem(context, BOLT, CENTER, 1, light);
  },
  flag(context, { team = "" }, { sides }) {
    const { color } = sides.sideStyle(team);
    paint.glow(context, CENTER, 7, color, 0.8);
    paint.disc(context, 0, 0, 1, INK);
    paint.ring(context, CENTER, 1, color, 0.25);
    paint.emblem(context, PENNANT, { x: 0, y: -2.4 }, 2.3, INK);
    paint.emblem(context, PENNANT, { x: 0.15, y: -2.4 }, 1.85, color);
    paint.line(context, CENTER, { x: 0, y: -3.8 }, "#f4f8ff", 0.32);
  },
  ball(context, { position }) {
    paint.glow(context, CENTER, 4, "#ffffff", 0.5);
    paint.disc(context, 0, 0, 1, "#f4f8ff");
    for (let patch = 0; patch < 3; patch++) {
      const { x, y } = ahead(CENTER, (position.x + position.y) * 120 + patch * 120, 0.55);
      paint.disc(context, x, y, 0.24, "#2c3852");
    }
  },
};

function drawObject({ context, scale }: Brush, object: ArenaObject, scene: Scene): void {
  const radius = Math.max(object.radiusMeters, 2.5 / scale);
  context.save();
  context.translate(object.position.x, object.position.y);
  context.scale(radius, radius);
  paint.disc(context, 0.25, 0.35, 1.1, "#00000060");
  // A replay from a later release may have a kind that this one does not know.
  (OBJECT_ART[object.kind] ?? OBJECT_ART.crate)(context, object, scene);
  context.restore();
}

function drawCorpse({ context, scale, seconds }: Brush, corpse: Corpse, scene: Scene): void {
  const at = corpse.position;
  const radius = Math.max(corpse.bodyRadiusMeters * 1.15, 3 / scale);
  const { color, emblem } = scene.sides.of(corpse);
  paint.disc(context, at.x, at.y, radius * 1.45, "#00000058");
  paint.emblem(context, WRECK, at, radius * 1.12, faded(color, 0.55));
  paint.emblem(context, WRECK, at, radius, "#252b3a");
  paint.emblem(context, emblem, at, radius * 0.4, faded(color, 0.7));
  const ember = { x: at.x + radius * 0.45, y: at.y - radius * 0.35 };
  paint.glow(context, ember, radius, "#ff7a3d", 0.4 + 0.25 * Math.sin(seconds * 5 + at.x * 7));
}

function drawTethers({ context, scale, seconds }: Brush, scene: Scene): void {
  const place = (id: string | undefined): Point | undefined => {
    const isIt = (body: { id: string }) => body.id === id;
    return id ? (scene.corpses.find(isIt) ?? scene.objects.find(isIt))?.position : undefined;
  };
  const width = Math.max(0.06, 1.5 / scale);
  for (const unit of scene.units) {
    const [towed, hacked] = [place(unit.towingId), place(unit.hackingCorpseId)];
    if (towed) {
      paint.line(context, unit.position, towed, INK, width * 2);
      paint.line(context, unit.position, towed, ROPE, width);
    }
    if (hacked) {
      paint.line(context, unit.position, hacked, faded(HACK_LIGHT, 0.25), width * 3.5);
      paint.glow(context, hacked, 1.3, HACK_LIGHT, 0.7);
      context.setLineDash([0.12, 0.14]);
      context.lineDashOffset = seconds * 1.5;
      paint.line(context, unit.position, hacked, HACK_LIGHT, width * 1.3);
      paint.ring(context, hacked, 0.72, HACK_LIGHT, width);
      context.setLineDash([]);
    }
  }
}

/** What lies under the units. */
export function drawBodies(brush: Brush, scene: Scene): void {
  const isSeen = (body: { position: Point }) => paint.isInView(brush, body.position, 3);
  for (const corpse of scene.corpses.filter(isSeen)) drawCorpse(brush, corpse, scene);
  drawTethers(brush, scene);
  for (const object of scene.objects.filter(isSeen)) drawObject(brush, object, scene);
}

/** What flies over them. `muzzles` has where each shot was first seen, where its trail ends. */
export function drawFliers(brush: Brush, scene: Scene, muzzles: Map<string, Point>): void {
  const { context, scale, seconds } = brush;
  for (const { position, ownerId } of scene.drones) {
    if (!paint.isInView(brush, position, 2)) continue;
    const color = colorOfOwner(scene, ownerId);
    const size = Math.max(0.24, 3 / scale);
    paint.disc(context, position.x + 0.3, position.y + 0.45, size, "#00000040");
    paint.glow(context, position, size * 4, color, 0.5);
    for (let arm = 0; arm < 4; arm++) {
      const rotor = ahead(position, 45 + arm * 90, size);
      paint.line(context, position, rotor, "#d5dff0", size * 0.22);
      context.beginPath();
      context.arc(rotor.x, rotor.y, size * 0.5, seconds * 25, seconds * 25 + TURN * 0.7);
      paint.strokePath(context, color, size * 0.18);
    }
    paint.disc(context, position.x, position.y, size * 0.42, color);
  }

  context.lineCap = "round";
  for (const { id, position, velocity, ownerId, damage = 20 } of scene.shots) {
    if (!paint.isInView(brush, position, 3)) continue;
    const color = colorOfOwner(scene, ownerId);
    const size = Math.max(clamp(0.05 + damage / 450, 0.06, 0.16), 1.2 / scale);
    const length = clamp(distance(muzzles.get(id) ?? position, position), 0.3, 2.4);
    const back = length / (Math.hypot(velocity.x, velocity.y) || 1);
    const tail = (share: number) => ({
      x: position.x - velocity.x * back * share,
      y: position.y - velocity.y * back * share,
    });
    paint.line(context, position, tail(1), faded(color, 0.2), size);
    paint.line(context, position, tail(0.55), faded(color, 0.55), size * 1.8);
    paint.glow(context, position, size * 12, color, 0.85);
    paint.line(context, position, tail(0.18), "#ffffff", size * 1.2);
  }
  context.lineCap = "butt";
}
