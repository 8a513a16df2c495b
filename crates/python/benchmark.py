"""Agent-steps a second on one core, beside two other multi-agent environments.

It needs `pip install mpe2 magent2`. Actions are uniformly random and drawn beforehand, and resets
are in the time. Rounds are interleaved and timed in process CPU time, and the best of each counts,
so other work on the machine matters less. It exits 1 if a target is missed.
"""

import os
import sys
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import tickpit
from magent2.environments import battle_v4
from mpe2 import simple_tag_v4

BATCH_AGENTS = 64
ROUNDS = 9
ROUND_SECONDS = 0.7
DRAWS = 997

FIXED_DUEL = str(Path(__file__).with_name("benchmark-duel.toml"))
# Those of examples/ppo.py.
EXAMPLE_PARTS = ["self", "players", "shots", "rules", "cooldowns", "rays", "contact"]

# Each row: ours, its peer, and how many times the peer's rate it should make.
ROWS = [
    ("parallel_env, loadtest", "simple_tag", 10),
    ("vector_env, loadtest", "battle", None),
    ("vector_env, loadtest, the example's parts", "battle", 3),
    ("vector_env, fixed duel", "battle", None),
    ("vector_env, fixed duel, the example's parts", "battle", 5),
    ("vector_env, fixed duel, standing still", "battle", None),
]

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


def batched(
    arena: str, seats: int, *, acts: bool = True, parts: list[str] | None = None
) -> Stepper:
    envs = tickpit.vector_env(
        arena,
        BATCH_AGENTS // seats,
        steps_per_action=1,
        parts=parts,
        observation="flat" if parts else "dict",
    )
    envs.reset(seed=0)
    envs.action_space.seed(0)
    draws = cycle([envs.action_space.sample() * acts for _ in range(DRAWS)])

    def step() -> int:
        # A unit that is down stays in its arena's episode, and must not count.
        observations, *_, info = envs.step(next(draws))
        is_up = (observations if parts else observations["self"])[:, 0]
        return int(np.count_nonzero(is_up * info["active"]))

    return step


def rate(step: Stepper) -> float:
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < ROUND_SECONDS:
        steps += sum(step() for _ in range(20))
    return steps / spent


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    steppers = {
        "parallel_env, loadtest": parallel(tickpit.parallel_env("loadtest", steps_per_action=1), 8),
        "simple_tag": parallel(simple_tag_v4.parallel_env(num_good=2, num_adversaries=6), 8),
        "vector_env, loadtest": batched("loadtest", 8),
        "vector_env, loadtest, the example's parts": batched("loadtest", 8, parts=EXAMPLE_PARTS),
        "vector_env, fixed duel": batched(FIXED_DUEL, 2),
        "vector_env, fixed duel, the example's parts": batched(FIXED_DUEL, 2, parts=EXAMPLE_PARTS),
        "vector_env, fixed duel, standing still": batched(FIXED_DUEL, 2, acts=False),
        "battle": parallel(battle_v4.parallel_env(map_size=16), 12),
    }
    rounds = [{name: rate(step) for name, step in steppers.items()} for _ in range(ROUNDS)]
    has_missed = False
    for ours, peer, target in ROWS:
        mine, theirs = (max(each[name] for each in rounds) for name in (ours, peer))
        is_missed = target is not None and mine < target * theirs
        has_missed |= is_missed
        verdict = f", target {target} x{': MISSED' * is_missed}" if target else ""
        print(f"{ours}: {mine:,.0f} to {peer}'s {theirs:,.0f}, {mine / theirs:.1f} x{verdict}")
    sys.exit(has_missed)


if __name__ == "__main__":
    main()
