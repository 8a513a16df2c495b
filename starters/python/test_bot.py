"""Checks `decide` on made-up observations, so it needs no match and no server."""

import unittest

from bot import Json, decide


def quiet_observation() -> Json:
    """Returns what a healthy unit sees on open floor, with only the fields that the bot reads."""
    return {
        "self": {
            "team": "red",
            "position": {"x": 5, "y": 5},
            "movementFacingDegrees": 0,
            "torsoFacingDegrees": 0,
            "energyReserve": 100,
        },
        "arena": {
            "allowedActions": ["move", "aim", "project", "recover", "wait"],
            "modeParams": {"timeRemainingSeconds": 60},
        },
        "visiblePlayers": [],
        "contacts": {"points": []},
        "capabilities": {"combat": {"status": "idle"}},
    }


class DecideTest(unittest.TestCase):
    def test_shoots_at_the_nearest_enemy_and_not_at_a_teammate(self) -> None:
        observation = quiet_observation()
        observation["visiblePlayers"] = [
            {"distanceMeters": 2, "bearingDegrees": 10, "player": {"team": "red"}},
            {"distanceMeters": 9, "bearingDegrees": 20, "player": {"team": "blue"}},
            {"distanceMeters": 4, "bearingDegrees": 30, "player": {"team": "blue"}},
        ]
        actions = decide(observation)
        self.assertEqual([action["type"] for action in actions], ["move", "aim", "project"])
        self.assertEqual(actions[1]["headingDegrees"], 30)

    def test_drives_to_the_centre_of_a_closing_ring(self) -> None:
        observation = quiet_observation()
        ring = {"position": {"x": 5, "y": 15}, "radiusMeters": 11}
        observation["arena"]["modeParams"]["ring"] = ring
        actions = decide(observation)
        self.assertEqual([action["type"] for action in actions], ["move", "aim"])
        self.assertEqual(actions[0]["headingDegrees"], 90)

    def test_waits_while_the_unit_is_down(self) -> None:
        observation = quiet_observation()
        observation["arena"]["allowedActions"] = []
        self.assertEqual(decide(observation), [{"type": "wait"}])
