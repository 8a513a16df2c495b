// Writes a value part of the way between two steps into a three.js object.
import { Quaternion, Vector3 } from "three";
import type { V3 } from "./stream";

/** Nothing travels this far between two steps that are blended, so it was put there. */
const JUMP_METERS = 4;

const vector = new Vector3();
const quaternion = new Quaternion();

export function blendVector(out: Vector3, from: number[], to: number[], part: number, at = 0) {
  return out.fromArray(from, at).lerp(vector.fromArray(to, at), part);
}

/** The stream rounds its numbers, which leaves a quaternion a little off unit length. */
export function blendRotation(out: Quaternion, from: number[], to: number[], part: number, at = 0) {
  return out.fromArray(from, at).normalize().slerp(quaternion.fromArray(to, at).normalize(), part);
}

export function hasJumped(from: V3, to: V3): boolean {
  return Math.hypot(from[0] - to[0], from[1] - to[1], from[2] - to[2]) > JUMP_METERS;
}
