"""A policy sees and does on a server just what it does in training."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import tickpit
from gymnasium.utils.env_checker import data_equivalence
from hosting import Server
from tickpit.envs import DEEDS, Arrays, action_space

EVERYTHING = {"parts": "all", "signals": 2}


def recording_policy(seen: list[Arrays]) -> Callable[[Arrays], Any]:
    """Random, but for most of the time it saves its energy, so that the match lasts."""
    random = np.random.default_rng(1)

    def policy(observation: Arrays) -> Any:
        seen.append(observation)
        action = random.integers(action_space(**EVERYTHING).nvec)
        if random.random() < 0.7:
            action[2:4] = 17, DEEDS.index("nothing")
        return action

    return policy


@pytest.mark.parametrize(
    ("arena", "steps"),
    [("skirmish", 5), ("wilds", 30), ("turf", 4), ("pitch", 5), ("hilltop", 5), ("wiretap", 7)],
)
def test_a_served_match_gives_the_same_arrays(server: Server, arena: str, steps: int) -> None:
    rules = {"seed": 3, "timeLimitSeconds": 30, "turnSeconds": steps / 20}
    trained, served = [], []
    env, policy = tickpit.gym_env(arena, overrides=rules, **EVERYTHING), recording_policy(trained)
    (observation, _), is_over = env.reset(), False
    while not is_over:
        # A served unit that waits to respawn is asked for nothing.
        action = policy(observation) if observation["self"][0] else [0, 0, 0, 0, 0]
        observation, _, is_over, *_ = env.step(action)

    bot = tickpit.PolicyBot(recording_policy(served), **EVERYTHING)
    with tickpit.Client(server.seat(arena, **rules)) as client:
        for view in client:
            bot.observe(view)
            if view.can_act:
                client.send(*bot.act(view))
            elif len(served) == len(trained) and not env.result():
                break
        result = client.result
    assert len(trained) > 10
    assert data_equivalence(served, trained, exact=True)
    assert (result and result.state_hash) == (env.result() and env.result().state_hash)


def test_off_the_lockstep_clock_it_acts_at_the_pace_of_training(server: Server) -> None:
    trained, served = [], []
    env = tickpit.gym_env("first-walk", steps_per_action=3, **EVERYTHING)
    policy = recording_policy(trained)
    observation, _ = env.reset(seed=1)
    for _ in range(10):
        observation, *_ = env.step(policy(observation))

    seat = server.seat("first-walk", clock="manual", seed=1)
    server.steer(seat, "start")
    bot = tickpit.PolicyBot(recording_policy(served), steps_per_action=3, **EVERYTHING)
    with tickpit.Client(seat) as client:
        for _ in range(30):
            bot.observe(view := client.receive())
            if actions := bot.act(view):
                client.send(*actions)
            server.steer(seat, "step")
    assert data_equivalence(served, trained, exact=True)
