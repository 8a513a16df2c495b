// Plants the mech's feet on steps and platforms, and freezes it for a moment when it is hit.
// Check its types with `tsc -p .` in the look's folder.

/** @import { Animator, Behavior, Context, Vec3 } from "./tickpit.js" */

/**
 * @typedef {{ chain: string, joint: string, stride: Vec3 | null, ground: number }} Leg
 * @typedef {{ legs: Leg[], weight: number, hips: number, thawTime: number | null }} State
 * @typedef {{ hitStopSeconds?: number }} Props
 * @typedef {Context<State, Props>} Ctx
 */

/** The highest step that a foot goes up or down. It keeps off anything higher or deeper. */
const STEP_METERS = 0.6;
/** How far an ankle keeps from a wall or a drop. */
const MARGIN_METERS = 0.06;
/** How far from its unit's middle a foot can get, with room to ramp the weight up. */
const REACH_METERS = 0.95;
/** A foot starts to rise this far before a step. */
const TOE_METERS = 0.3;
const RAMP_SECONDS = 0.08;
/** How fast a foot and the hips change level, in m/s. */
const FOOT_SPEED = 7;
const HIP_SPEED = 4;

/** @type {(from: number, to: number, most: number) => number} */
const toward = (from, to, most) => from + Math.max(-most, Math.min(most, to - from));

/** @type {(ctx: Ctx, x: number, z: number) => number} */
const floorAt = (ctx, x, z) => ctx.floorAt([x, 0, z]) ?? -Infinity;

/**
 * Whether a foot could meet another level. Elsewhere the clips are right as they are.
 * @type {(ctx: Ctx, at: Vec3) => boolean}
 */
function isUneven(ctx, [x, y, z]) {
  for (let across = -1; across <= 1; across++) {
    for (let along = -1; along <= 1; along++) {
      if (floorAt(ctx, x + across * REACH_METERS, z + along * REACH_METERS) !== y) return true;
    }
  }
  return false;
}

/**
 * Where the clips are about to put a foot, from the unit's position. `update` sees the last tick's
 * pose, so this carries its movement on for one tick.
 * @type {(ctx: Ctx, leg: Leg, at: Vec3) => Vec3}
 */
function nextStride(ctx, leg, at) {
  const [x, y, z] = ctx.entity.jointBeforeIk(leg.joint);
  /** @type {Vec3} */
  const now = [x - at[0], y - at[1] - ctx.entity.offset[1], z - at[2]];
  const before = leg.stride ?? now;
  leg.stride = now;
  return [2 * now[0] - before[0], Math.max(0.1, 2 * now[1] - before[1]), 2 * now[2] - before[2]];
}

/**
 * Pulls a foot back over the unit's own tile, if it would be in a wall or over a drop.
 * @type {(ctx: Ctx, x: number, z: number, at: Vec3) => [number, number]}
 */
function foothold(ctx, x, z, at) {
  const innerX = toward(Math.round(at[0]), x, 0.5 - MARGIN_METERS);
  const innerZ = toward(Math.round(at[2]), z, 0.5 - MARGIN_METERS);
  /** @type {(x: number, z: number) => boolean} */
  const holds = (x, z) => Math.abs(floorAt(ctx, x, z) - at[1]) <= STEP_METERS;
  const beyondX = x + Math.sign(x - innerX) * MARGIN_METERS;
  const beyondZ = z + Math.sign(z - innerZ) * MARGIN_METERS;
  if (holds(beyondX, beyondZ)) return [x, z];
  if (holds(beyondX, innerZ)) return [x, innerZ];
  return [innerX, holds(innerX, beyondZ) ? z : innerZ];
}

/** @type {(ctx: Ctx, animator: Animator) => void} */
function plantFeet(ctx, animator) {
  const { entity, state, dt } = ctx;
  const at = entity.position;
  const stands = entity.grounded && !entity.is("down");
  const isNeeded = stands && isUneven(ctx, at);
  if (!isNeeded && state.weight === 0) return;

  // The animator never ramps a chain's weight, and a jump from 0 to 1 would snap the leg.
  const isStarting = state.weight === 0;
  state.weight = toward(state.weight, isNeeded ? 1 : 0, dt / RAMP_SECONDS);
  let lowest = Infinity;
  for (const leg of state.legs) {
    if (isStarting || !stands) leg.ground = at[1];
    if (isStarting) leg.stride = null;
    const [side, height, ahead] = nextStride(ctx, leg, at);
    const [x, z] = stands ? foothold(ctx, at[0] + side, at[2] + ahead, at) : [at[0] + side, at[2] + ahead];
    if (stands) {
      const under = floorAt(ctx, x, z);
      const [vx, , vz] = entity.velocity;
      const speed = Math.hypot(vx, vz) || Infinity;
      const next = floorAt(ctx, x + (vx / speed) * TOE_METERS, z + (vz / speed) * TOE_METERS);
      const clears = height > 0.125 && next > under && next - at[1] <= STEP_METERS;
      leg.ground = Math.max(under, toward(leg.ground, clears ? next : under, FOOT_SPEED * dt));
    }
    lowest = Math.min(lowest, leg.ground);
    animator.ik(leg.chain, [x, leg.ground + height, z], state.weight);
  }

  // A unit changes level in one tick. Its hips follow the lower foot, so that both can reach.
  state.hips = toward(isStarting ? at[1] : state.hips, lowest, HIP_SPEED * dt);
  entity.offset = [0, toward(0, state.hips - at[1], STEP_METERS) * state.weight, 0];
}

/** @type {Behavior<State, Props>} */
export default {
  init(ctx) {
    const legs = ["L", "R"].map((side) => ({ chain: `leg_${side}`, joint: `foot_${side}`, stride: null, ground: 0 }));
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
      ctx.animator.speed = 0;
      ctx.state.thawTime = ctx.time + (ctx.props.hitStopSeconds ?? 0.1);
    }
  },
};
