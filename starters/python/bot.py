"""A tickpit bot. It reads frames on stdin, and writes commands on stdout.

Change `decide` to make it play better. Log to stderr, because stdout carries the match.
"""

from __future__ import annotations

import contextlib
import json
import math
import sys
from typing import Any

Json = dict[str, Any]

# Hitting a wall at 3 m/s or more stuns the unit.
SPEED_METERS_PER_SECOND = 2.8
# A shot takes time to arrive, so from farther away it misses a moving target.
FIRING_RANGE_METERS = 5
SHOT_ENERGY = 10
# Energy is health as well as ammunition, so the bot rests before it runs out.
LOW_ENERGY = 15
# The ring keeps closing, so the bot turns back well before its edge.
SAFE_SHARE_OF_RING = 0.6


def decide(observation: Json) -> list[Json]:
    """Chooses one turn's actions from what the unit sees."""
    me = observation["self"]
    enemy = nearest_enemy(observation)
    heading = choose_heading(observation, enemy)
    # The unit sees only the half circle in front of its torso, so it turns to search.
    aim = enemy["bearingDegrees"] if enemy else me["torsoFacingDegrees"] + 90
    actions: list[Json] = [
        {
            "type": "move",
            "headingDegrees": heading,
            "speedMetersPerSecond": SPEED_METERS_PER_SECOND,
        },
        {"type": "aim", "headingDegrees": aim},
    ]
    weapon_ready = observation["capabilities"]["combat"]["status"] == "idle"
    if me["energyReserve"] < LOW_ENERGY:
        actions = [{"type": "recover"}]
    elif weapon_ready and enemy and enemy["distanceMeters"] <= FIRING_RANGE_METERS:
        # A shot that comes after an aim waits until the torso has turned.
        actions.append({"type": "project", "energyAmount": SHOT_ENERGY})

    # Some arenas forbid combat, and a unit that is down cannot act. A command cannot be empty.
    allowed = observation["arena"]["allowedActions"]
    return [action for action in actions if action["type"] in allowed] or [{"type": "wait"}]


def nearest_enemy(observation: Json) -> Json | None:
    """Returns the nearest visible unit that is not a teammate."""
    team = observation["self"].get("team")
    visible: list[Json] = observation["visiblePlayers"]
    enemies = [seen for seen in visible if team is None or seen["player"].get("team") != team]
    return min(enemies, key=lambda seen: seen["distanceMeters"], default=None)


def choose_heading(observation: Json, enemy: Json | None) -> float:
    """Returns the direction to drive, in degrees: 0 is east (+x), and 90 is south (+y)."""
    me = observation["self"]
    params = observation["arena"]["modeParams"]
    contacts = observation["contacts"]["points"]
    if contacts:
        # The normal points away from the obstacle. Leaving at a slant takes the unit around it,
        # and changing sides every 5 seconds gets the unit out of a dead end.
        slant = 70 if params["timeRemainingSeconds"] % 10 < 5 else -70
        return float(contacts[0]["normalDegrees"] + slant)
    ring = params.get("ring")
    if ring:
        dx = ring["position"]["x"] - me["position"]["x"]
        dy = ring["position"]["y"] - me["position"]["y"]
        if math.hypot(dx, dy) > ring["radiusMeters"] * SAFE_SHARE_OF_RING:
            return math.degrees(math.atan2(dy, dx))
    return float(enemy["bearingDegrees"] if enemy else me["movementFacingDegrees"])


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "player-frame" and message["frame"]["state"]["awaitingYou"]:
            actions = decide(message["frame"]["observation"])
            # The match waits for this line, so it must not stay in a buffer.
            print(json.dumps({"type": "command", "actions": actions}), flush=True)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C reaches the bot as well as tickpit.
        main()
