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
        ("duel", {"bots": {"player-2": 7}}, "or a function from an observation"),
        ("duel", {"bots": {"player-1": print, "player-2": "idle"}}, "leave one out"),
        ("duel", {"bots": {"player-3": print}}, "player-1 to player-2"),
        ("duel", {"observation": "pixels"}, "give 'dict' or 'flat'"),
        ("duel", {"parts": ["self", "ray"]}, "no part 'ray'; give 'all', or a list from self,"),
        ("duel", {"parts": ["self", "self"]}, "twice"),
        ("duel", {"parts": {"self", "rays"}}, "or a list"),
        ("duel", {"signals": 9}, "from 0 to 8"),
        ("duel", {"keep_agents": "false"}, "True or False"),
        ("duel", {"seeds": 5}, r"such as range\(1000\)"),
        ("duel", {"seeds": []}, "seeds has none"),
        ("duel", {"seeds": range(10**18)}, "1 to 1,000,000 seeds"),
        ("duel", {"seeds": [1, -1]}, "a seed in seeds is -1"),
        ({"map": {"rows": ["###", "#.#", "###"]}, "mod": "race"}, {}, "^arena: mod: .*`mode`"),
        ({"map": {1, 2}}, {}, "arena holds {1, 2}"),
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


@pytest.mark.parametrize("make", [tickpit.gym_env, tickpit.parallel_env, tickpit.vector_env])
def test_reset_refuses_options_and_keeps_its_episode(make: Any) -> None:
    env = make("duel", 1) if make is tickpit.vector_env else make("duel")
    env.reset(seed=1, options={})
    before = env.state()
    with pytest.raises(ValueError, match="takes no options, and got 'sed'"):
        env.reset(options={"sed": 2})
    assert (env.state() == before).all()


def test_options_that_cannot_work_together_say_so() -> None:
    with pytest.raises(ValueError, match="must end together"):
        tickpit.vector_env("duel", 1, keep_agents=False)
    with pytest.raises(ValueError, match="give 'next-step' or 'same-step'"):
        tickpit.vector_env("duel", 1, autoreset_mode="disabled")
    env = tickpit.gym_env("duel", continuous_actions=True)
    env.reset(seed=1)
    with pytest.raises(ValueError, match="continuous actions have no masks"):
        env.action_masks()
    with pytest.raises(ValueError, match="number 2 is NaN"):
        env.step([0, 0, float("nan")] + [0] * 14)


def test_a_batch_too_large_for_memory_is_refused() -> None:
    with pytest.raises(ValueError, match="lower num_arenas"):
        tickpit.vector_env("skirmish", 60_000)
