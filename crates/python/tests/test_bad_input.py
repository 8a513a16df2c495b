"""What the environments say to bad input."""

from pathlib import Path
from typing import Any

import pytest
import tickpit
from gymnasium.utils.env_checker import data_equivalence

STAND = [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("arena", "options", "message"),
    [
        ("dule", {}, "did you mean `duel`"),
        ("missing.toml", {}, "check the path"),
        ("duel", {"bots": {"player-3": "idle"}}, "player-1 to player-2"),
        ("duel", {"bots": {"player-1": "huntr"}}, "did you mean `hunter`"),
        ("duel", {"bots": {"player-1": "idle", "player-2": "idle"}}, "leave one out"),
        ("duel", {"bots": ["idle"]}, "name seats"),
        ("duel", {"steps_per_action": 0}, "from 1 to 600"),
        ("duel", {"steps_per_action": 1.5}, "a whole number"),
        ("duel", {"overrides": {"timeLimit": 1}}, "timeLimitSeconds"),
        ("duel", {"render_mode": "human"}, "give 'rgb_array'"),
        ("duel", {"rewards": {"win": 1}}, "give a tickpit.Rewards"),
        ("duel", {"steps": 1}, "the options are"),
    ],
)
def test_a_bad_option_is_named(arena: str, options: dict[str, Any], message: str) -> None:
    with pytest.raises((ValueError, TypeError, FileNotFoundError), match=message):
        tickpit.parallel_env(arena, **options)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"player-1": [17, 0, 0, 0]}, "player-1: `move` is 17; give 0 to 16"),
        ({"player-1": [0, 0, 0, -1]}, "`deed` is -1"),
        ({"player-1": [0.5, 0, 0, 0]}, "four whole numbers"),
        ({"player-1": 3}, "four whole numbers"),
        ({}, "player-1 has no action"),
        ({"player-1": STAND, "player_2": STAND}, "no agent 'player_2'"),
    ],
)
def test_a_bad_action_is_named_and_changes_nothing(actions: dict[str, Any], message: str) -> None:
    env, twin = tickpit.parallel_env("first-walk"), tickpit.parallel_env("first-walk")
    env.reset(seed=1)
    twin.reset(seed=1)
    with pytest.raises(ValueError, match=message):
        env.step(actions)
    assert data_equivalence(env.step({"player-1": STAND}), twin.step({"player-1": STAND}), True)


def test_calls_out_of_order_say_what_to_do(tmp_path: Path) -> None:
    envs = tickpit.vector_env("duel", 2)
    with pytest.raises(RuntimeError, match=r"call reset\(\) first"):
        envs.step(envs.action_space.sample())
    with pytest.raises(ValueError, match="seed is -1"):
        envs.reset(seed=-1)
    envs.reset(seed=2**64 - 1)
    with pytest.raises(RuntimeError, match="record=True"):
        envs.save_replay(tmp_path / "unrecorded.replay", 0)
    with pytest.raises(ValueError, match="from 0 to 1"):
        envs.result(2)


def test_a_batch_too_large_for_memory_is_refused() -> None:
    with pytest.raises(ValueError, match="lower num_arenas"):
        tickpit.vector_env("skirmish", 60_000)
