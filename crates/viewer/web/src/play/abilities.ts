// The actions that take one key: which key, and how each finds its target.
import { bearing, nearest } from "../scene/geometry";
import type { Action, ActionType } from "../wire/command";
import type { Observation } from "../wire/frame";
import type { AgentStats, Point } from "../wire/world";

const SIPHON_ENERGY = 10;
const MAX_SHIELD_ENERGY = 20;

/** A full circle at full range would cost a fifth of the usual reserve. */
const SCAN = { arcDegrees: 360, rangeMeters: 15 };

export interface Situation {
  seen: Observation;
  stats: AgentStats;
  /** The point that the player is aiming at. */
  mark: Point;
  /** From 0 to 1. */
  power: number;
}

export interface Ability {
  type: ActionType;
  label: string;
  /** A value of `KeyboardEvent.code`, so that it stays by WASD on any layout. */
  code: string;
  /** The action, or why there is none. */
  plan(situation: Situation): Action | string;
}

export const keyOf = ({ code }: Ability) => code.replace("Key", "");

const isForeignTo =
  (self: Observation["self"]) =>
  ({ team }: { team?: string }) =>
    team === undefined || team !== self.team;

export function enemiesIn({ visiblePlayers, self }: Observation) {
  const players = visiblePlayers.map(({ player }) => player);
  return players.filter(isForeignTo(self));
}

function onNearest(
  { self }: Observation,
  bodies: { id: string; position: Point }[],
  act: (targetId: string) => Action,
  otherwise: string,
): Action | string {
  const target = nearest(bodies, self.position);
  return target ? act(target.id) : otherwise;
}

export function shot({ stats, power }: Situation): Action {
  return { type: "project", energyAmount: Math.max(2, stats.projectMaxEnergy * power) };
}

export const ABILITIES: Ability[] = [
  { type: "project", label: "Fire", code: "Space", plan: shot },
  {
    type: "defend",
    label: "Shield",
    code: "KeyQ",
    plan: ({ power }) => ({ type: "defend", energyAmount: MAX_SHIELD_ENERGY * power }),
  },
  {
    type: "siphon",
    label: "Siphon",
    code: "KeyE",
    plan: ({ seen }) =>
      onNearest(
        seen,
        [...enemiesIn(seen), ...seen.visibleObjects.filter(({ energy }) => energy)],
        (targetId) => ({ type: "siphon", targetId, energyAmount: SIPHON_ENERGY }),
        "No enemy or energy cell is in sight.",
      ),
  },
  { type: "recover", label: "Recover", code: "KeyR", plan: () => ({ type: "recover" }) },
  { type: "scan", label: "Scan", code: "KeyC", plan: () => ({ type: "scan", ...SCAN }) },
  {
    type: "drone",
    label: "Drone",
    code: "KeyV",
    plan({ seen, stats, mark }) {
      const own = seen.visibleDrones.filter(({ ownerId }) => ownerId === seen.self.id);
      const droneId = own.length >= stats.maxDrones ? nearest(own, mark)?.id : undefined;
      return { type: "drone", target: mark, droneId };
    },
  },
  {
    type: "tow",
    label: "Tow",
    code: "KeyT",
    plan: ({ seen }) =>
      onNearest(
        seen,
        [...seen.visibleCorpses, ...seen.visibleObjects.filter(({ towable }) => towable)],
        (targetId) => ({ type: "tow", targetId }),
        "Nothing to tow is in sight.",
      ),
  },
  {
    type: "hack",
    label: "Hack",
    code: "KeyH",
    plan: ({ seen }) =>
      onNearest(
        seen,
        seen.visibleCorpses.filter(isForeignTo(seen.self)),
        (targetId) => ({ type: "hack", targetId }),
        "No enemy corpse is in sight.",
      ),
  },
  { type: "release", label: "Release", code: "KeyG", plan: () => ({ type: "release" }) },
  {
    type: "kick",
    label: "Kick",
    code: "KeyF",
    plan: ({ seen, mark, power }) => ({
      type: "kick",
      headingDegrees: bearing(seen.self.position, mark),
      power,
    }),
  },
  { type: "wait", label: "Wait", code: "KeyX", plan: () => ({ type: "wait" }) },
];
