// The part of `GET /feel` that the panel shows.
import { request } from "../net/api";
import type { V3 } from "./stream";

export interface Feel {
  frame: number;
  player?: { velocity: V3; grounded: boolean; blocked: boolean };
  camera?: {
    kind: string;
    position: V3;
    forward: V3;
    fov_y: number;
    near_clear: boolean;
    clearance: number;
    player_visible?: boolean;
    shake?: number;
    arm?: { desired: number; length: number; blocked: boolean };
  };
  animators: {
    bind_deviation: number;
    feet: V3[];
    foot_joints: string[];
    pops?: { count: number };
  }[];
  animator_misses: unknown[];
  audio: {
    started: number;
    unplayable: number;
    playing?: number;
    recent: string[];
    level?: { rms: number; peak: number };
  };
  particles?: { bursts: number; burst_particles: number };
  haptics?: { total: number };
  unit?: {
    alive: boolean;
    energy: number;
    max_energy: number;
    shield: number;
    motor_heat: number;
    aim_heat: number;
    weapon_heat: number;
    overheated: boolean;
    full_stun: number;
    partial_stun: number;
    top_speed: number;
    tow?: unknown;
    hack?: unknown;
  };
}

export async function fetchFeel(arena: string, unit: string, token: string | undefined) {
  const query = new URLSearchParams({ arena, unit, id: unit });
  return (await (await request(`/feel?${query.toString()}`, { token })).json()) as Feel;
}
