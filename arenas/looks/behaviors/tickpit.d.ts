// What a look's script is given. Lengths are in metres, with Y up: the arena's (x, y, z) is [x, z, y].

export type Vec3 = [number, number, number];

/** A script's default export. Each entity that it runs for has a copy of its own. */
export interface Behavior<State = Record<string, unknown>, Props = Record<string, unknown>> {
  /** Once, when the entity appears. A unit that respawns starts afresh. */
  init?(ctx: Context<State, Props>): void;
  /** On each tick, after the entities have moved and the cues have run, and before the animator. */
  update?(ctx: Context<State, Props>): void;
  /** After the animator, for each event of this entity or of the match, and each that it listens to. */
  onEvent?(ctx: Context<State, Props>, event: GameEvent): void;
}

export interface Context<State = Record<string, unknown>, Props = Record<string, unknown>> {
  /** The script's own. It starts as `{}`. */
  state: State;
  /** The `props` of its rig in the look's file, with those of its prop over them. */
  readonly props: Props;
  readonly entity: EntityHandle;
  /** The spectated unit, while it has a body. */
  readonly player: EntityHandle | null;
  /** The tick. There are 60 in a second. */
  readonly frame: number;
  /** Seconds of the match. */
  readonly time: number;
  /** The seconds that this tick lasts. */
  readonly dt: number;
  /** Present when the entity has a rig. */
  readonly animator?: Animator;
  readonly audio: Audio;
  readonly camera: Camera;
  readonly particles: Particles;
  readonly input: Input;
  find(id: string): EntityHandle | null;
  /** All entities, or those with a tag. */
  entities(tag?: string): EntityHandle[];
  /** The height of the floor, or of a wall's top, at a point's x and z. `null` over a gap or off the map. */
  floorAt(point: Vec3 | EntityHandle): number | null;
  /** Has `onEvent` told of this event whichever entity it is of. */
  listen(event: string): void;
}

export type Condition =
  | "down"
  | "falling"
  | "stunned"
  | "hacking"
  | "towing"
  | "free"
  | "present"
  | "moving"
  | "shielded"
  | "overheated"
  | "recovering";

/** A live view of an entity. Once that is gone, all but `id` and `exists` throw `EntityError`. */
export interface EntityHandle {
  readonly id: string;
  readonly exists: boolean;
  readonly name: string;
  /** `unit`, `corpse`, `drone`, `prop`, or the kind of an object. */
  readonly kind: string;
  readonly team: string | null;
  readonly tags: string[];
  readonly velocity: Vec3;
  readonly grounded: boolean;
  /** A far point that its torso faces. */
  readonly aim: Vec3;
  /** Of its feet. Only a prop's own script can assign this, `forward` and `solid`. */
  position: Vec3;
  forward: Vec3;
  /** Whether it counts as solid for the camera. */
  solid: boolean;
  /** Moves its model from its position, by up to 10 m. Only its own script can assign this. */
  offset: Vec3;
  is(condition: Condition): boolean;
  /** Where a joint is in the world. In `update`, the pose is the last tick's. */
  joint(name: string): Vec3;
  /** The same, as the clips and the look-at left it. */
  jointBeforeIk(name: string): Vec3;
}

export interface GameEvent {
  /** What a cue can be `on`, such as `hit` or `footfall`, or the event of a one-shot. */
  readonly name: string;
  readonly entity: EntityHandle | null;
  readonly position: Vec3 | null;
  /** From 0.25 to 1. */
  readonly force: number;
  /** Set for the end of a one-shot. */
  readonly data: AnimationEndEvent | null;
}

export interface AnimationEndEvent {
  /** The entity's id. */
  readonly entity: string;
  /** The state or clip that was played. */
  readonly name: string;
  /** Whether it was cut short. */
  readonly interrupted: boolean;
}

export interface Animator {
  /** Switches to a state. An unknown one throws `AnimatorStateError`. */
  set(state: string): void;
  readonly state: string | null;
  /** Writes a declared parameter. Any other throws `AnimatorParamError`. A `source` overwrites it. */
  param(name: string, value: number): void;
  /** How far root motion moved the entity: on the last tick in `update`, and on this one in `onEvent`. */
  rootDelta(): Vec3;
  /**
   * Points a chain's end at a target, which is remembered, or releases it with `null`. Nothing ramps
   * `weight`, which is from 0 to 1. An unknown chain throws `AnimatorIkError`.
   */
  ik(chain: string, target: Vec3 | EntityHandle | null, weight?: number): void;
  /**
   * Aims the look-at chain, or eases it back with `null`. From the first call on, the stage no longer
   * aims it. A rig with none throws `AnimatorLookAtError`.
   */
  lookAt(target: Vec3 | EntityHandle | null): void;
  /**
   * Plays a state or a clip once. Returns `false` if the one-shot that is playing does not let it cut
   * in. An unknown name or `then`, or a negative blend, throws `AnimatorPlayError`.
   */
  play(name: string, opts?: AnimatorPlayOptions): boolean;
  /** Multiplies the rate of every state, so 0 freezes the pose. Below 0 or not finite: `RangeError`. */
  speed: number;
}

export interface AnimatorPlayOptions {
  /** The state to go on with. Default: the one that was playing. */
  then?: string;
  /** The only states and clips that may cut in. */
  interrupt?: string[];
  blendIn?: number;
  blendOut?: number;
  /** The event that its end raises. Default: `animation-end`. */
  event?: string;
}

export interface Audio {
  /** Starts a sound of the look, and returns its voice, or `null` if it cannot play. */
  play(asset: string, opts?: SoundOptions): number | null;
  stop(voice: number | null): void;
  bus(name: string): Bus;
}

export interface SoundOptions {
  bus?: string;
  volume?: number;
  pitch?: number;
  pitchSpread?: number;
  loop?: boolean;
  spatial?: boolean;
  /** Seconds to fade in, and for a loop to fade out. */
  fade?: number;
  /** Default: the entity, which a loop then follows. */
  at?: Vec3 | EntityHandle;
}

export interface Bus {
  readonly name: string;
  /** From 0 to 1. */
  volume: number;
  muted: boolean;
  fade(volume: number, seconds?: number): void;
}

export interface Camera {
  /** Changes to a rig, with the look's settings under `opts`. */
  set(kind: "third-person" | "first-person" | "orbit" | "fixed", opts?: CameraOptions): void;
  /** With `null`, the camera follows the spectated unit again. */
  follow(entity: EntityHandle | null): void;
  /** Goes back to the look's settings, and to the spectated unit. */
  reset(): void;
  shake(opts: { meters: number; seconds: number }): void;
  /** `null` for a rig with no arm. */
  readonly arm: CameraArm | null;
}

export interface CameraOptions {
  fovY?: number;
  near?: number;
  distance?: number;
  height?: number;
  pitchDegrees?: number;
  collide?: boolean;
  probeRadius?: number;
  turnSeconds?: number;
  recoverSeconds?: number;
  orbitDegreesPerSecond?: number;
  /** In radians, as `/feel` gives them. */
  yaw?: number;
  pitch?: number;
  /** Of a fixed camera. Default: where the camera is. */
  position?: Vec3 | EntityHandle;
  /** What a fixed camera looks at. `lookAt` is the same. */
  target?: Vec3 | EntityHandle;
  lookAt?: Vec3 | EntityHandle;
}

export interface CameraArm {
  readonly desired: number;
  readonly length: number;
  readonly collapsed: boolean;
  readonly blocked: boolean;
  readonly blocker?: string;
  readonly fade: number;
  readonly probeRadius: number;
}

export interface Particles {
  /** Makes a burst of a preset, by default at the entity. Returns how many the pool allowed. */
  emit(preset: string, opts: { count: number; at?: Vec3 | EntityHandle }): number;
}

export interface Input {
  /** `strength` is the heavy motor and `high` the light one, each from 0 to 1. */
  rumble(opts: { strength?: number; high?: number; seconds: number }): void;
}

declare global {
  /** Writes to `behavior_logs` in `/feel`. */
  const console: Record<"log" | "info" | "warn" | "error", (...values: unknown[]) => void>;
}
