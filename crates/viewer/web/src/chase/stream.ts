// The messages of `A/stage`. Space is Y up: the arena's (x, y, z) is [x, z, y].
import type { MapView, Zone } from "../wire/world";

export type V3 = [number, number, number];

export type StageMessage =
  { type: "stage"; stage: Step } | { type: "error"; error: { code: string; message: string } };

export interface Step {
  sessionId: string;
  frame: number;
  unit: string;
  ended: boolean;
  setup?: Setup;
  map?: MapView;
  /** Absent until the unit has joined. */
  camera?: { position: V3; forward: V3; fov_y: number; near: number; fade: number };
  entities: Entity[];
  shots: { id: string; owner: string; position: V3; velocity: V3 }[];
  /** These alone are in the arena's coordinates. */
  zones: Zone[];
  voices: Voice[];
  bursts: Burst[];
  emitters: Emitter[];
  rumbles: Rumble[];
}

export interface Setup {
  look: string;
  assetsUrl: string;
  /** For each file, the glTF nodes that an entity's `joints` poses, in order. */
  models: Record<string, { nodes: number[] }>;
  sounds: string[];
  particles: Record<string, Preset>;
}

export interface Entity {
  id: string;
  name: string;
  kind: "unit" | "corpse" | "drone" | "crate" | "tow-target" | "energy-cell" | "ball" | "prop";
  team?: string;
  owner?: string;
  position: V3;
  rotation: [number, number, number, number];
  scale: number;
  radius: number;
  model?: string;
  /** For each node, its local translation (3), rotation (4) and scale (3). */
  joints?: number[];
  shield?: number;
  tow?: string;
  hack?: string;
}

export interface Voice {
  voice: number;
  asset: string;
  gain: number;
  pan: number;
  pitch: number;
  looped: boolean;
  seconds: number;
}

export interface Burst {
  frame: number;
  preset: string;
  count: number;
  position: V3;
}

export interface Emitter {
  entity: string;
  preset: string;
  position: V3;
  /** A running total. */
  emitted: number;
}

export interface Rumble {
  frame: number;
  strength: number;
  high: number;
  seconds: number;
}

export interface Preset {
  color: string;
  size: number;
  speed: number;
  gravity: number;
  seconds: number;
  pool: number;
}

export function assetUrl(setup: Setup, file: string): string {
  return setup.assetsUrl + file.split("/").map(encodeURIComponent).join("/");
}
