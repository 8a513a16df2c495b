// Checks `decide` on made-up observations, so it needs no match and no server.
import assert from "node:assert/strict";
import { test } from "node:test";

import { decide } from "./bot.js";

/**
 * Returns what a healthy unit sees on open floor, with only the fields that the bot reads.
 * @returns {import("./bot.js").Observation}
 */
function quietObservation() {
  return {
    self: {
      team: "red",
      position: { x: 5, y: 5 },
      movementFacingDegrees: 0,
      torsoFacingDegrees: 0,
      energyReserve: 100,
    },
    arena: {
      allowedActions: ["move", "aim", "project", "recover", "wait"],
      modeParams: { timeRemainingSeconds: 60 },
    },
    visiblePlayers: [],
    contacts: { points: [] },
    capabilities: { combat: { status: "idle" } },
  };
}

test("shoots at the nearest enemy and not at a teammate", () => {
  const observation = quietObservation();
  observation.visiblePlayers = [
    { distanceMeters: 2, bearingDegrees: 10, player: { team: "red" } },
    { distanceMeters: 9, bearingDegrees: 20, player: { team: "blue" } },
    { distanceMeters: 4, bearingDegrees: 30, player: { team: "blue" } },
  ];
  const actions = decide(observation);
  const types = actions.map((action) => action.type);
  assert.deepEqual(types, ["move", "aim", "project"]);
  assert.equal(actions[1].headingDegrees, 30);
});

test("drives to the centre of a closing ring", () => {
  const observation = quietObservation();
  observation.arena.modeParams.ring = { position: { x: 5, y: 15 }, radiusMeters: 11 };
  const actions = decide(observation);
  const types = actions.map((action) => action.type);
  assert.deepEqual(types, ["move", "aim"]);
  assert.equal(actions[0].headingDegrees, 90);
});

test("waits while the unit is down", () => {
  const observation = quietObservation();
  observation.arena.allowedActions = [];
  assert.deepEqual(decide(observation), [{ type: "wait" }]);
});
