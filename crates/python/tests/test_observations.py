"""What the arrays hold, and what fog keeps out of them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import tickpit
from gymnasium.utils.env_checker import data_equivalence
from tickpit.envs import ALL_COLUMNS, DEEDS, Arrays

STAND = [0, 0, 0, 0]
WEST = 9


def arena_file(folder: Path, rows: list[str], **keys: Any) -> Path:
    file = folder / "arena.json"
    file.write_text(json.dumps({"mode": "sandbox", "map": {"rows": rows}, **keys}))
    return file


def named(observation: Arrays, part: str, *place: int) -> dict[str, float]:
    """The columns of one row that are not zero."""
    row = zip(ALL_COLUMNS[part], observation[part][place].tolist(), strict=True)
    return {name: round(value, 3) for name, value in row if value}


def test_the_arrays_say_what_is_there(tmp_path: Path) -> None:
    rows = ["#########", "#..+~:!.#", "#.......#", "#.._a1..#", "#########"]
    spawns = [{"x": 1, "y": 2, "facingDegrees": 0}, {"x": 7, "y": 2, "facingDegrees": 90}]
    objects = [{"kind": "energy-cell", "x": 3, "y": 2}]
    zones = [{"x": 5, "y": 2, "radiusMeters": 1}]
    file = arena_file(tmp_path, rows, spawns=spawns, objects=objects, zones=zones)
    seen = tickpit.parallel_env(file).reset(seed=1)[0]["player-1"]
    me = {"alive": 1, "x": -0.75, "torso_x": 1, "energy": 1, "grounded": 1, "time_left": 1}
    assert named(seen, "self") == me
    east = {"present": 1, "direction_x": 1}
    assert named(seen, "players", 0) == {**east, "distance": 0.375, "in_sight": 1, "torso_y": 1}
    assert named(seen, "objects", 0) == {**east, "distance": 0.167, "energy_cell": 1, "energy": 0.5}
    assert named(seen, "zones", 0) == {**east, "distance": 0.286, "radius": 0.091}
    assert not seen["players"][1:].any() and not seen["shots"].any()
    north = [set(named(seen, "tiles", 4, x)) - {"known"} for x in range(7, 11)]
    assert north == [{"well"}, {"slick"}, {"rubble"}, {"harms"}]
    assert [named(seen, "tiles", 6, x) for x in range(7, 10)] == [
        {"known": 1, "gap": 1},
        {"known": 1, "height": 0.125},
        {"known": 1, "blocks": 1, "height": 0.25},
    ]
    assert named(seen, "tiles", 5, 4) == {}, "the wall behind it has not been seen"


def test_the_nearest_eight_come_in_order_with_the_way_that_each_faces(tmp_path: Path) -> None:
    columns = [9, 3, 12, 5, 2, 11, 7, 4, 10, 6, 8]
    facing = {x: round(x * 44.937 + 270, 3) % 360 for x in columns}
    others = [{"x": x, "y": 1, "facingDegrees": facing[x]} for x in columns]
    spawns = [{"x": 1, "y": 1, "facingDegrees": 0}, *others]
    rows = ["#" * 14, "#" + "." * 12 + "#", "#" * 14]
    file = arena_file(tmp_path, rows, spawns=spawns, maxPlayers=12)
    players = tickpit.parallel_env(file).reset(seed=1)[0]["player-1"]["players"]
    seen = dict(zip(ALL_COLUMNS["players"], players.T, strict=True))
    away = np.arange(1, 9)
    radians = np.radians([facing[1 + meters] for meters in away])
    assert seen["distance"] == pytest.approx(away / (away + 10), abs=1e-7)
    assert seen["torso_x"] == pytest.approx(np.cos(radians), abs=1e-7)
    assert seen["torso_y"] == pytest.approx(np.sin(radians), abs=1e-7)


def test_the_rules_part_has_the_ring_the_stage_and_the_class(tmp_path: Path) -> None:
    ring = {"startSeconds": 10, "endSeconds": 30, "endRadiusMeters": 0, "drainPerSecond": 1}
    file = arena_file(
        tmp_path,
        ["#" * 13, "#" + "." * 11 + "#", "#" * 13],
        maxPlayers=1,
        spawns=[{"x": 1, "y": 1, "class": "scout"}],
        classes={"scout": {"maxSpeedMetersPerSecond": 10, "maxSightRangeMeters": 2.5}},
        ring={**ring, "x": 11, "y": 1, "startRadiusMeters": 7.5},
        stages=[
            {"win": {"surviveSeconds": 99}, "lose": {"energyBelow": 40}, "timeLimitSeconds": 90}
        ],
    )
    assert named(tickpit.gym_env(file, parts="all").reset(seed=1)[0], "rules") == {
        **{"ring": 1, "ring_x": 1, "ring_distance": 0.5, "ring_radius": 0.429, "ring_depth": -0.2},
        **{"ring_starts_in": 0.5, "ring_ends_in": 0.75, "stage_time_left": 0.9},
        **{"energy_floor": 0.4, "top_speed": 0.5, "sight": 0.2, "drones": 0.167},
    }


def test_a_flag_shows_its_side_its_state_and_its_beacon_to_its_own_team(tmp_path: Path) -> None:
    places = {"red": 1, "blue": 11}
    file = arena_file(
        tmp_path,
        ["#" * 13, "#" + "." * 11 + "#", "#" * 13],
        mode="capture",
        modeParams={"beaconSeconds": 0.25},
        teams=list(places),
        spawns=[{"x": 7, "y": 1, "team": "red"}, {"x": 11, "y": 1, "team": "blue"}],
        zones=[{"kind": "base", "team": team, "x": x, "y": 1} for team, x in places.items()],
        objects=[{"kind": "flag", "team": "blue", "x": 8, "y": 1}],
    )
    env = tickpit.parallel_env(file, parts="all")
    red = env.reset(seed=1)[0]["player-1"]
    assert named(red, "objects", 0).items() >= {"tow_target": 1, "side": -1}.items()
    seen = env.step({"player-1": [0, 0, 0, DEEDS.index("tow")], "player-2": STAND})[0]
    red, blue = (named(seen[agent], "rules") for agent in ("player-1", "player-2"))
    assert red["their_flag_taken"] == 1 and "their_beacon" not in red
    assert blue.items() >= {"our_flag_taken": 1, "our_beacon": 1, "our_beacon_x": -1}.items()


def test_a_teammates_energy_is_a_share_of_its_own_class_maximum() -> None:
    seen = tickpit.parallel_env("heist").reset(seed=1)[0]
    energy = ALL_COLUMNS["players"].index("energy")
    assert all(list(each["players"][:2, energy]) == [1, 1] for each in seen.values())


def test_in_a_scenario_the_other_teams_empty_seat_gets_the_arenas_bot(tmp_path: Path) -> None:
    file = arena_file(
        tmp_path,
        ["#" * 8, "#......#", "#" * 8],
        teams=["red", "blue"],
        fillWithBots="sentry",
        spawns=[{"x": 1, "y": 1, "team": "red"}, {"x": 4, "y": 1, "team": "blue"}],
        stages=[{"win": {"surviveSeconds": 20}}],
    )
    env = tickpit.gym_env(file)
    env.reset(seed=1)
    while not env.step(STAND)[2]:
        pass
    assert env.result().reason == "scenario-failed"


def test_a_shot_shows_and_then_its_hit(tmp_path: Path) -> None:
    spawns = [{"x": 1, "y": 1, "facingDegrees": 0}, {"x": 8, "y": 1, "facingDegrees": 180}]
    env = tickpit.parallel_env(
        arena_file(tmp_path, ["#" * 10, "#........#", "#" * 10], spawns=spawns)
    )
    env.reset(seed=1)
    shot = [0, 0, 17, DEEDS.index("heavy-shot")]
    seen = env.step({"player-1": shot, "player-2": STAND})[0]
    assert named(seen["player-1"], "shots", 0).items() >= {"own": 1, "velocity_x": 1}.items()
    assert "own" not in named(seen["player-2"], "shots", 0)
    hit, after = (env.step(dict.fromkeys(env.agents, STAND))[0]["player-2"] for _ in range(2))
    assert named(hit, "self").items() >= {"hit_damage": 0.4, "hit_x": -1, "energy": 0.6}.items()
    assert "hit_damage" not in named(after, "self")


@pytest.mark.parametrize(("partition", "is_hidden"), [("#", True), ("_", False)])
def test_nothing_behind_a_wall_changes_the_arrays(
    tmp_path: Path, partition: str, is_hidden: bool
) -> None:
    def watch(far_ground: str, far_x: int, far_kind: str, far_action: list[int]) -> list[Arrays]:
        rows = ["#" * 11, *(f"#...{partition}{it * 5}#" for it in (far_ground, ".", ".")), "#" * 11]
        spawns = [{"x": 3, "y": 2, "facingDegrees": 0}, {"x": far_x, "y": 2}]
        things = {
            "objects": [{"kind": far_kind, "x": far_x, "y": 3}],
            "zones": [{"x": far_x, "y": 3}],
        }
        env = tickpit.parallel_env(arena_file(tmp_path, rows, spawns=spawns, **things))
        seen = [env.reset(seed=1)[0]["player-1"]]
        for deed in ("nothing", "scan", "drone", "siphon", "tow", "nothing", "nothing"):
            actions = {"player-1": [0, 0, 17, DEEDS.index(deed)], "player-2": far_action}
            seen.append(env.step(actions)[0]["player-1"])
        return seen

    one = watch(".", 6, "crate", STAND)
    other = watch("~", 8, "energy-cell", [WEST, 1, 1, DEEDS.index("light-shot")])
    for part in ("players", "objects", "shots", "zones", "tiles"):
        parts = [[seen[part] for seen in run] for run in (one, other)]
        assert data_equivalence(*parts, exact=True) == is_hidden, part
    assert data_equivalence(one, other, exact=True) == is_hidden


def test_what_is_behind_the_unit_shows_only_when_it_turns(tmp_path: Path) -> None:
    spawns = [{"x": 5, "y": 1, "facingDegrees": 0}, {"x": 2, "y": 1}]
    file = arena_file(tmp_path, ["#" * 8, "#......#", "#" * 8], spawns=spawns)
    env = tickpit.gym_env(file, bots={"player-2": "idle"}, steps_per_action=20)
    assert not env.reset(seed=1)[0]["players"].any()
    assert named(env.step([0, 0, WEST, 0])[0], "players", 0)["direction_x"] == -1


def test_a_later_step_leaves_earlier_arrays_alone() -> None:
    env = tickpit.gym_env("first-walk")
    first = env.reset(seed=1)[0]["self"]
    kept = first.copy()
    assert not np.array_equal(env.step([1, 0, 0, 0])[0]["self"], kept)
    assert np.array_equal(first, kept)
