"""Agent-steps a second on one core, beside two other multi-agent environments.

It needs `pip install mpe2 magent2`. Every environment takes uniformly random actions, drawn
beforehand, and its resets are in the time. Rounds are interleaved and timed in process CPU time,
and the best of each counts, so other work on the machine matters little. It exits 1 if a target is
missed.
"""

import os
import sys
import time
from collections.abc import Callable
from itertools import cycle
from typing import Any

import tickpit
from magent2.environments import battle_v4
from mpe2 import simple_tag_v4

ARENA = "loadtest"
ROUNDS = 7
ROUND_SECONDS = 1.0
DRAWS = 997

# Takes one step, and says how many agents took it.
Stepper = Callable[[], int]


def parallel(env: Any, agents: int) -> Stepper:
    env.reset(seed=0)
    assert len(env.agents) == agents, env.agents
    for seed, agent in enumerate(env.agents):
        env.action_space(agent).seed(seed)
    draws = cycle([{it: env.action_space(it).sample() for it in env.agents} for _ in range(DRAWS)])

    def step() -> int:
        if not env.agents:
            env.reset()
        draw = next(draws)
        actions = {agent: draw[agent] for agent in env.agents}
        env.step(actions)
        return len(actions)

    return step


def batched(envs: Any) -> Stepper:
    envs.reset(seed=0)
    envs.action_space.seed(0)
    draws = cycle([envs.action_space.sample() for _ in range(DRAWS)])
    return lambda: int(envs.step(next(draws))[4]["active"].sum())


def rate(step: Stepper) -> float:
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < ROUND_SECONDS:
        steps += sum(step() for _ in range(20))
    return steps / spent


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    steppers = {
        "parallel_env": parallel(tickpit.parallel_env(ARENA, steps_per_action=1), 8),
        "simple_tag": parallel(simple_tag_v4.parallel_env(num_good=2, num_adversaries=6), 8),
        "vector_env": batched(tickpit.vector_env(ARENA, 16, steps_per_action=1)),
        "battle": parallel(battle_v4.parallel_env(map_size=12), 12),
    }
    rounds = [{name: rate(step) for name, step in steppers.items()} for _ in range(ROUNDS)]
    best = {name: max(each[name] for each in rounds) for name in steppers}
    for name in steppers:
        worst = min(each[name] for each in rounds)
        print(f"{name:13}{best[name]:10,.0f} agent-steps a second (worst round {worst:,.0f})")
    targets = [("parallel_env", "simple_tag", 10), ("vector_env", "battle", 2)]
    for ours, peer, target in targets:
        print(f"{ours} makes {best[ours] / best[peer]:.1f} times {peer}; the target is {target}")
    sys.exit(any(best[ours] < target * best[peer] for ours, peer, target in targets))


if __name__ == "__main__":
    main()
