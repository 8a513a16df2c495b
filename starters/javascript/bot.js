// A tickpit bot. It reads frames on stdin, and writes commands on stdout.
// Change `decide` to make it play better. Log to stderr, because stdout carries the match.
import { realpathSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

/**
 * These types have only the fields that the bot reads. A frame has many more.
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ type: string, [field: string]: unknown }} Action
 * @typedef {{ distanceMeters: number, bearingDegrees: number, player: { team?: string } }} Sighting
 * @typedef {{ position: Point, radiusMeters: number }} Ring
 * @typedef {{
 *   self: { team?: string, position: Point, energyReserve: number,
 *           movementFacingDegrees: number, torsoFacingDegrees: number },
 *   arena: { allowedActions: string[], modeParams: { timeRemainingSeconds: number, ring?: Ring } },
 *   visiblePlayers: Sighting[],
 *   contacts: { points: { normalDegrees: number }[] },
 *   capabilities: { combat: { status: string } },
 * }} Observation
 */

// Hitting a wall at 3 m/s or more stuns the unit.
const SPEED_METERS_PER_SECOND = 2.8;
// A shot takes time to arrive, so from farther away it misses a moving target.
const FIRING_RANGE_METERS = 5;
const SHOT_ENERGY = 10;
// Energy is health as well as ammunition, so the bot rests before it runs out.
const LOW_ENERGY = 15;
// The ring keeps closing, so the bot turns back well before its edge.
const SAFE_SHARE_OF_RING = 0.6;

/**
 * Chooses one turn's actions from what the unit sees.
 * @param {Observation} observation
 * @returns {Action[]}
 */
export function decide(observation) {
  const me = observation.self;
  const enemy = nearestEnemy(observation);
  const heading = chooseHeading(observation, enemy);
  // The unit sees only the half circle in front of its torso, so it turns to search.
  const aim = enemy ? enemy.bearingDegrees : me.torsoFacingDegrees + 90;
  /** @type {Action[]} */
  let actions = [
    { type: "move", headingDegrees: heading, speedMetersPerSecond: SPEED_METERS_PER_SECOND },
    { type: "aim", headingDegrees: aim },
  ];
  const weaponReady = observation.capabilities.combat.status === "idle";
  if (me.energyReserve < LOW_ENERGY) {
    actions = [{ type: "recover" }];
  } else if (weaponReady && enemy && enemy.distanceMeters <= FIRING_RANGE_METERS) {
    // A shot that comes after an aim waits until the torso has turned.
    actions.push({ type: "project", energyAmount: SHOT_ENERGY });
  }

  // Some arenas forbid combat, and a unit that is down cannot act. A command cannot be empty.
  actions = actions.filter((action) => observation.arena.allowedActions.includes(action.type));
  return actions.length > 0 ? actions : [{ type: "wait" }];
}

/**
 * Returns the nearest visible unit that is not a teammate.
 * @param {Observation} observation
 */
function nearestEnemy({ self: me, visiblePlayers }) {
  const enemies = visiblePlayers.filter((seen) => !me.team || seen.player.team !== me.team);
  return enemies.sort((a, b) => a.distanceMeters - b.distanceMeters).at(0);
}

/**
 * Returns the direction to drive, in degrees: 0 is east (+x), and 90 is south (+y).
 * @param {Observation} observation
 * @param {Sighting | undefined} enemy
 */
function chooseHeading({ self: me, arena, contacts }, enemy) {
  const { ring, timeRemainingSeconds } = arena.modeParams;
  if (contacts.points.length > 0) {
    // The normal points away from the obstacle. Leaving at a slant takes the unit around it,
    // and changing sides every 5 seconds gets the unit out of a dead end.
    const slant = timeRemainingSeconds % 10 < 5 ? 70 : -70;
    return contacts.points[0].normalDegrees + slant;
  }
  if (ring) {
    const dx = ring.position.x - me.position.x;
    const dy = ring.position.y - me.position.y;
    if (Math.hypot(dx, dy) > ring.radiusMeters * SAFE_SHARE_OF_RING) {
      return Math.atan2(dy, dx) * (180 / Math.PI);
    }
  }
  return enemy ? enemy.bearingDegrees : me.movementFacingDegrees;
}

// The test imports this file, and must not start reading stdin.
if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.type === "player-frame" && message.frame.state.awaitingYou) {
      const actions = decide(message.frame.observation);
      process.stdout.write(JSON.stringify({ type: "command", actions }) + "\n");
    }
  });
}
