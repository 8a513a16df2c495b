"""PettingZoo's and Gymnasium's own checks."""

import json

import gymnasium
import numpy as np
import pytest
import tickpit
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import FlattenObservation, RecordEpisodeStatistics
from hosting import run
from pettingzoo.test import parallel_api_test, parallel_seed_test

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BUNDLED = [arena["name"] for arena in json.loads(run("arenas", "--json"))["arenas"]]
OPTIONS = [
    {},
    {"observation": "flat", "keep_agents": True, "signals": 3, "seeds": range(50)},
    {"continuous_actions": True, "signals": 2},
]


@pytest.mark.parametrize("arena", BUNDLED)
def test_parallel_api(arena: str) -> None:
    env = tickpit.parallel_env(arena, parts="all")
    parallel_api_test(env, num_cycles=300)
    observations, _ = env.reset(seed=1)
    for _ in range(40):
        assert all(seen in env.observation_space(it) for it, seen in observations.items())
        assert env.state() in env.state_space
        observations = env.step({it: env.action_space(it).sample() for it in env.agents})[0]


@pytest.mark.parametrize("arena", ["wilds", "skirmish", "pitch"])
def test_parallel_seed(arena: str) -> None:
    parallel_seed_test(lambda: tickpit.parallel_env(arena, bots={"player-2": "hunter"}))


@pytest.mark.parametrize("arena", ["first-walk", "duel", "wilds"])
@pytest.mark.parametrize("options", OPTIONS)
def test_check_env(arena: str, options: dict) -> None:
    name = "tickpit.envs:tickpit/Arena-v0"
    check_env(gymnasium.make(name, arena=arena, render_mode="rgb_array", **options).unwrapped)


@pytest.mark.parametrize("options", OPTIONS[1:])
def test_parallel_api_with_each_option(options: dict) -> None:
    parallel_api_test(tickpit.parallel_env("skirmish", **options), num_cycles=500)


def test_gymnasiums_vector_wrappers_count_episodes() -> None:
    envs = RecordEpisodeStatistics(FlattenObservation(tickpit.vector_env("first-walk", 3)))
    observations, _ = envs.reset(seed=1)
    assert observations in envs.observation_space
    info = {}
    while "episode" not in info:
        *_, info = envs.step(np.zeros((3, 4), int))
    # Standing still, it runs out of the first stage's 20 s.
    assert info["episode"]["l"].tolist() == [80] * 3
    assert info["episode"]["r"].tolist() == [-1] * 3
