"""The batched form."""

import sys
import threading

import numpy as np
import pytest
import tickpit
from gymnasium.utils.env_checker import data_equivalence


@pytest.mark.parametrize("threads", [1, 2])
def test_the_batch_plays_what_separate_environments_do(threads: int) -> None:
    options = {"bots": {"player-2": "hunter"}, "overrides": {"timeLimitSeconds": 30}}
    envs = tickpit.vector_env("wilds", 3, threads=threads, **options)
    singles = [tickpit.parallel_env("wilds", **options) for _ in range(3)]
    envs.reset(seed=7)
    envs.action_space.seed(1)
    for index, env in enumerate(singles):
        env.reset(seed=7 + index)
    resets = waits = 0
    for _ in range(250):
        actions = envs.action_space.sample()
        observations, *numbers, info = envs.step(actions)
        for index, env in enumerate(singles):
            rows = {agent: 3 * index + place for place, agent in enumerate(envs.agents)}
            playing = list(env.agents)
            if playing:
                seen, *expected, _ = env.step({it: actions[rows[it]] for it in playing})
            else:
                seen, expected, resets = env.reset()[0], [{}] * 3, resets + 1
            for agent, row in rows.items():
                assert info["active"][row] == (agent in playing)
                assert [it[row] for it in numbers] == [it.get(agent, 0) for it in expected]
                waits += agent not in seen
                if agent in seen:
                    batched = {part: values[row] for part, values in observations.items()}
                    assert data_equivalence(batched, seen[agent], exact=True)
    assert resets >= 3 and waits


def test_other_threads_run_during_a_step() -> None:
    envs = tickpit.vector_env("skirmish", 2, steps_per_action=100)
    envs.reset(seed=1)
    actions, may_run, has_run = np.zeros((12, 4), np.int64), threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    interval = sys.getswitchinterval()
    # The interpreter itself now takes the GIL from no thread.
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_run.set()
        assert any(envs.step(actions) and has_run.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
