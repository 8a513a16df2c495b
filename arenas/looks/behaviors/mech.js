// Plants the mech's feet on steps and platforms, and freezes it for a moment when it is hit.
// Check its types with `tsc -p .` in the look's folder.

/** @import { Animator, Behavior, Context, Vec3 } from "./tickpit.js" */

/**
 * @typedef {object} Leg
 * @property {string} chain
 * @property {string} joint
 * @property {number} side 1 for the left leg, and -1 for the right.
 * @property {Vec3 | null} posed Where the clips last had the foot, as [left, up, ahead].
 * @property {number} level The height of the floor that the foot stands on or makes for.
 */

/**
 * @typedef {{ legs: Leg[], weight: number, hips: number, thawTime: number | null }} State
 * @typedef {{ hitStopSeconds?: number }} Props
 * @typedef {Context<State, Props>} Ctx
 */

// Lengths are in metres, times in seconds, and speeds in m/s.
/** The height of a planted foot's joint. */
const ANKLE = 0.1;
/** A foot that its clip lifts higher than this is swinging. */
const SWING = 0.02;
/** The highest step that a foot goes up or down. It keeps off anything higher or deeper. */
const STEP = 0.6;
/** How far an ankle keeps from a wall or a drop. */
const MARGIN = 0.04;
/** How far above the other foot an ankle can be lifted. Any higher, it would meet the hip. */
const TUCK = 0.5;
/** A raised foot goes outward by this share of its height, so that the knee has room. */
const SPLAY = 0.4;
/** A swinging foot starts to rise this long before a step. */
const FORESIGHT = 0.08;
const RAMP_SECONDS = 0.1;
const FOOT_SPEED = 7;
const HIP_SPEED = 9;
/** A rate of 0 would freeze the IK too, and the match does not stop moving the unit over steps. */
const HIT_STOP_RATE = 0.01;

/** @type {(from: number, to: number, most: number) => number} */
const toward = (from, to, most) => from + Math.max(-most, Math.min(most, to - from));

/**
 * The nearest place to `to` on the tile that `from` is on, along one axis.
 * @type {(from: number, to: number) => number}
 */
const onTile = (from, to) => toward(Math.round(from), to, 0.5 - MARGIN);

/** @type {(ctx: Ctx, x: number, z: number) => number} */
const floorAt = (ctx, x, z) => ctx.floorAt([x, 0, z]) ?? -Infinity;

/**
 * Pulls a foot back over the unit's own tile, if it would be in a wall or over a drop.
 * @type {(ctx: Ctx, x: number, z: number, at: Vec3) => [number, number]}
 */
function foothold(ctx, x, z, at) {
  const [innerX, innerZ] = [onTile(at[0], x), onTile(at[2], z)];
  /** @type {(x: number, z: number) => boolean} */
  const holds = (x, z) => Math.abs(floorAt(ctx, x, z) - at[1]) <= STEP;
  const beyondX = x + Math.sign(x - innerX) * MARGIN;
  const beyondZ = z + Math.sign(z - innerZ) * MARGIN;
  if (holds(beyondX, beyondZ)) return [x, z];
  if (holds(beyondX, innerZ)) return [x, innerZ];
  return [innerX, holds(innerX, beyondZ) ? z : innerZ];
}

/**
 * Where the clips are about to put a foot: how fast it goes in the world, and how far it is lifted.
 * `update` sees the last tick's pose, so this carries its movement on for one tick.
 * @type {(ctx: Ctx, leg: Leg, at: Vec3) => { x: number, z: number, vx: number, vz: number, lift: number }}
 */
function stride(ctx, leg, at) {
  const { entity, dt } = ctx;
  const [aheadX, , aheadZ] = entity.forward;
  const [x, y, z] = entity.jointBeforeIk(leg.joint);
  const [east, south] = [x - at[0], z - at[2]];
  const left = east * aheadZ - south * aheadX;
  const up = y - at[1] - entity.offset[1];
  const ahead = east * aheadX + south * aheadZ;
  const [lastLeft, lastUp, lastAhead] = leg.posed ?? [left, up, ahead];
  leg.posed = [left, up, ahead];
  const movedX = (left - lastLeft) * aheadZ + (ahead - lastAhead) * aheadX;
  const movedZ = (ahead - lastAhead) * aheadZ - (left - lastLeft) * aheadX;
  const [vx, , vz] = entity.velocity;
  const lift = Math.max(0, 2 * up - lastUp - ANKLE);
  return { x: x + movedX, z: z + movedZ, vx: vx + movedX / dt, vz: vz + movedZ / dt, lift };
}

/**
 * Finds the level of a leg's foot, and returns the place for its ankle.
 * @type {(ctx: Ctx, leg: Leg, at: Vec3) => Vec3}
 */
function step(ctx, leg, at) {
  const { vx, vz, lift, ...foot } = stride(ctx, leg, at);
  const [x, z] = foothold(ctx, foot.x, foot.z, at);
  const under = floorAt(ctx, x, z);
  const next = floorAt(ctx, x + vx * FORESIGHT, z + vz * FORESIGHT);
  const goal = lift > SWING && next - at[1] <= STEP ? next : under;
  leg.level = Math.max(under, toward(leg.level, goal, FOOT_SPEED * ctx.dt));

  const raise = Math.max(0, leg.level - ctx.state.hips);
  const height = leg.level + ANKLE + Math.min(lift, Math.max(0, TUCK - ANKLE - raise));
  if (raise === 0) return [x, height, z];
  const [aheadX, , aheadZ] = ctx.entity.forward;
  const splay = leg.side * raise * SPLAY;
  return [onTile(x, x + splay * aheadZ), height, onTile(z, z - splay * aheadX)];
}

/** @type {(ctx: Ctx, animator: Animator) => void} */
function plantFeet(ctx, animator) {
  const { entity, state, dt } = ctx;
  const at = entity.position;
  const stands = entity.grounded && !entity.is("down");
  if (state.weight === 0) {
    if (!stands) return;
    state.hips = at[1];
    for (const leg of state.legs) [leg.level, leg.posed] = [at[1], null];
  }

  // The animator never ramps a chain's weight, and a jump from 0 to 1 would snap the leg.
  state.weight = toward(state.weight, stands ? 1 : 0, dt / RAMP_SECONDS);
  for (const leg of state.legs) {
    const ankle = stands ? step(ctx, leg, at) : entity.jointBeforeIk(leg.joint);
    animator.ik(leg.chain, ankle, state.weight);
  }

  // A unit changes level in one tick. Its hips follow the lower foot, so that both can reach.
  const lowest = stands ? Math.min(...state.legs.map((leg) => leg.level)) : at[1];
  state.hips = toward(state.hips, lowest, HIP_SPEED * dt);
  entity.offset = [0, toward(0, state.hips - at[1], STEP) * state.weight, 0];
}

/** @type {Behavior<State, Props>} */
export default {
  init(ctx) {
    const legs = [
      { chain: "leg_L", joint: "foot_L", side: 1, posed: null, level: 0 },
      { chain: "leg_R", joint: "foot_R", side: -1, posed: null, level: 0 },
    ];
    ctx.state = { legs, weight: 0, hips: 0, thawTime: null };
  },

  update(ctx) {
    const { animator, state } = ctx;
    if (!animator) return;
    if (state.thawTime !== null && ctx.time > state.thawTime) {
      animator.speed = 1;
      state.thawTime = null;
    }
    plantFeet(ctx, animator);
  },

  onEvent(ctx, event) {
    if (event.name === "hit" && ctx.animator) {
      ctx.animator.speed = HIT_STOP_RATE;
      ctx.state.thawTime = ctx.time + (ctx.props.hitStopSeconds ?? 0.1);
    }
  },
};
