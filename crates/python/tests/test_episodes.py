"""Rewards, endings, seeds, pictures and replays."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import tickpit
from clients import FIXED_WALK
from hosting import run
from tickpit import Rewards
from tickpit.envs import COLUMNS, Arrays, GymArena

STAND = [0, 0, 0, 0]


def toward_objective(observation: Arrays) -> list[int]:
    _, x, y, *_ = observation["zones"][0]
    return [1 + round(np.arctan2(y, x) / np.pi * 8) % 16, 1, 0, 0]


def stand(_: Arrays) -> list[int]:
    return STAND


def play(env: GymArena, policy: Callable[[Arrays], Any]) -> tuple[list[float], bool, bool]:
    (observation, _), rewards = env.reset(seed=1), []
    while True:
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        rewards.append(reward)
        if terminated or truncated:
            return rewards, terminated, truncated


def test_each_stage_is_rewarded_and_then_the_win() -> None:
    env = tickpit.gym_env("first-walk", rewards=Rewards(stage=10))
    rewards, *ending = play(env, toward_objective)
    assert [reward for reward in rewards if reward] == [10, 11]
    assert ending == [True, False] and env.result().scenario.passed


def test_shaping_adds_up_to_the_change() -> None:
    silent = {"win": 0, "loss": 0, "stage": 0}
    env = tickpit.gym_env("first-walk", rewards=Rewards(**silent, approach=1), overrides=FIXED_WALK)
    x = COLUMNS["self"].index("x")
    start = env.reset()[0]["self"][x]
    seen, reward, *_ = env.step([1, 0, 0, 0])
    assert reward > 0 and reward == pytest.approx(9 * (seen["self"][x] - start), abs=1e-4)
    env = tickpit.gym_env("duel", rewards=Rewards(**silent, energy=1))
    assert sum(play(env, stand)[0]) == pytest.approx(-500)
    brief = {"timeLimitSeconds": 5}
    env = tickpit.gym_env("turf", rewards=Rewards(**silent, score=1), overrides=brief)
    total = sum(play(env, lambda _: [1, 1, 0, 0])[0])
    # The tile of its spawn may count before the first step.
    (score,) = (it.score for it in env.result().ranking if it.player_id == "player-1")
    assert 1 < total and score - total in (0, 1)


@pytest.mark.parametrize(
    ("arena", "opponent", "last"),
    [("duel", "hunter", (-1, True, False)), ("duel", "idle", (0, True, False))]
    + [("playground", "idle", (0, False, True))],
)
def test_how_an_episode_ends(arena: str, opponent: str, last: tuple[int, bool, bool]) -> None:
    env = tickpit.gym_env(arena, overrides={"fillWithBots": opponent, "timeLimitSeconds": 60})
    rewards, *ending = play(env, stand)
    assert (sum(rewards), *ending) == last


def test_a_unit_that_will_respawn_stays_in_the_episode() -> None:
    ends = [{"x": 1, "y": 1, "team": "red"}, {"x": 7, "y": 1, "team": "blue"}]
    hazardous = {
        "map": {"rows": ["#########", "#.!!.!!.#", "#########"]},
        "teams": ["red", "blue"],
        "spawns": ends,
        "zones": [{"kind": "goal", **end} for end in ends],
        "objects": [{"kind": "ball", "x": 4, "y": 1}],
        "agentStats": {"maxEnergy": 3},
    }
    env = tickpit.gym_env("pitch", overrides=hazardous, bots={"player-2": "idle"})
    env.reset(seed=1)
    lives = []
    for step in range(40):
        seen, _, terminated, *_ = env.step([int(step < 2), 1, 0, 0])
        assert not terminated
        lives.append(seen["self"][0])
    assert (lives[0], min(lives), lives[-1]) == (1, 0, 1)


@pytest.mark.parametrize("steps", [1, 5, 40])
def test_an_action_lasts_its_steps(steps: int) -> None:
    env = tickpit.gym_env("playground", steps_per_action=steps, overrides={"timeLimitSeconds": 4})
    assert len(play(env, stand)[0]) == 80 // steps


def test_a_seed_fixes_all_the_episodes_after_it() -> None:
    def maps(seed: int) -> list[bytes]:
        env = tickpit.gym_env("wilds")
        return [env.reset(seed=each)[0]["tiles"].tobytes() for each in (seed, None, None)]

    assert maps(1) == maps(1)
    assert len({*maps(1), *maps(2)}) == 6


def test_the_picture_shows_the_unit_where_it_is() -> None:
    env = tickpit.gym_env("first-walk", render_mode="rgb_array", overrides=FIXED_WALK)
    env.reset()
    before = env.render()
    assert before.shape == (13 * 16, 19 * 16, 3) and before.dtype == np.uint8
    spawn, floor = (3 * 16 + 8, 5 * 16 + 8), (5 * 16, 8 * 16)
    assert before[spawn].tolist() != before[floor].tolist()
    for _ in range(3):
        env.step([1, 0, 0, 0])
    assert env.render()[spawn].tolist() == before[floor].tolist()


@pytest.mark.parametrize(
    "arena", ["wilds", "target-practice", "pitch", "scrapyard", "skirmish", "mind-the-gap", "turf"]
)
def test_an_episode_saves_as_a_replay_that_verifies(tmp_path: Path, arena: str) -> None:
    """The package is a release build and the binary a debug one, so this holds the two alike."""
    env = tickpit.parallel_env(arena, record=True, steps_per_action=7)
    env.reset(seed=5)
    for seed, agent in enumerate(env.agents):
        env.action_space(agent).seed(seed)
    early, whole, steps = tmp_path / "early.replay", tmp_path / "whole.replay", 0
    while env.agents:
        env.step({agent: env.action_space(agent).sample() for agent in env.agents})
        if (steps := steps + 1) == 1:
            env.save_replay(early)
    env.save_replay(whole)
    run("replay", "verify", early, whole)
    first, last = (json.loads(run("replay", "info", file, "--json")) for file in (early, whole))
    assert (first["ticks"], first["result"]["reason"]) == (21, "aborted")
    assert (last["seed"], last["result"]["stateHash"]) == (5, env.result().state_hash)
