"""PettingZoo's and Gymnasium's own checks."""

import json
import pickle

import gymnasium
import numpy as np
import pytest
import tickpit
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers.vector import FlattenObservation, RecordEpisodeStatistics
from hosting import run
from pettingzoo.test import parallel_api_test, parallel_seed_test

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BUNDLED = [arena["name"] for arena in json.loads(run("arenas", "--json"))["arenas"]]


@pytest.mark.parametrize("arena", BUNDLED)
def test_parallel_api(arena: str) -> None:
    env = tickpit.parallel_env(arena)
    parallel_api_test(env, num_cycles=300)
    observations, _ = env.reset(seed=1)
    for _ in range(40):
        assert all(seen in env.observation_space(it) for it, seen in observations.items())
        observations = env.step({it: env.action_space(it).sample() for it in env.agents})[0]


@pytest.mark.parametrize("arena", ["wilds", "skirmish", "pitch"])
def test_parallel_seed(arena: str) -> None:
    parallel_seed_test(lambda: tickpit.parallel_env(arena, bots={"player-2": "hunter"}))


@pytest.mark.parametrize("arena", ["first-walk", "duel", "wilds"])
def test_check_env(arena: str) -> None:
    made = gymnasium.make("tickpit.envs:tickpit/Arena-v0", arena=arena, render_mode="rgb_array")
    check_env(made.unwrapped)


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


def test_an_environment_can_be_sent_to_another_process() -> None:
    for make in (tickpit.parallel_env, tickpit.gym_env):
        env = make("wilds", steps_per_action=2)
        copy = pickle.loads(pickle.dumps(env))
        assert data_equivalence(copy.reset(seed=4), env.reset(seed=4), exact=True)
        assert copy.steps_per_action == 2
