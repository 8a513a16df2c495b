"""Trains a linear policy on `first-walk` by REINFORCE, in NumPy. Needs the `tickpit` package."""

import argparse
import time
from collections.abc import Callable

import numpy as np
import tickpit
from numpy.typing import ArrayLike, NDArray
from tickpit.envs import COLUMNS, Arrays, action_space

ARENA = "first-walk"
ARENAS, HORIZON, UPDATES = 64, 16, 100
DISCOUNT, LEARNING_RATE = 0.8, 3.0
TRIALS = 200

Floats = NDArray[np.float64]
ZONE = [COLUMNS["zones"].index(name) for name in ("present", "direction_x", "direction_y")]
VELOCITY = [COLUMNS["self"].index(name) for name in ("velocity_x", "velocity_y")]


def features(observation: Arrays) -> Floats:
    """The way to the objective and the unit's velocity, for one observation or a batch."""
    parts = observation["zones"][..., 0, ZONE], observation["self"][..., VELOCITY]
    return np.concatenate(parts, axis=-1, dtype=np.float64)


class Policy:
    """A softmax for each of an action's four numbers. Untrained, it is uniformly random."""

    def __init__(self, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self.heads = [np.zeros((len(ZONE + VELOCITY), size)) for size in action_space().nvec]

    def __call__(self, observation: Arrays) -> NDArray[np.int64]:
        logits = [features(observation) @ head for head in self.heads]
        draws = [(each + self.random.gumbel(size=each.shape)).argmax(-1) for each in logits]
        return np.stack(draws, axis=-1)

    def reinforce(self, inputs: Floats, actions: NDArray[np.int64], advantages: Floats) -> None:
        for head, taken in zip(self.heads, actions.T, strict=True):
            odds = np.exp(inputs @ head)
            slope = np.eye(head.shape[1])[taken] - odds / odds.sum(-1, keepdims=True)
            head += LEARNING_RATE * inputs.T @ (slope * advantages[:, None]) / len(inputs)


def train(seed: int) -> Policy:
    policy = Policy(seed)
    envs = tickpit.vector_env(ARENA, ARENAS, rewards=tickpit.Rewards(approach=1, energy=0.1))
    observation, _ = envs.reset(seed=seed)
    for _ in range(UPDATES):
        steps = []
        for _ in range(HORIZON):
            inputs, action = features(observation), policy(observation)
            observation, reward, terminated, truncated, info = envs.step(action)
            steps.append((inputs, action, reward, terminated | truncated, info["active"]))
        seen, actions, returns, done, active = map(np.stack, zip(*steps, strict=True))
        for step in reversed(range(HORIZON - 1)):
            returns[step] += DISCOUNT * returns[step + 1] * ~done[step]
        advantages = (returns - returns.mean(axis=1, keepdims=True)) / (returns.std() + 1e-8)
        policy.reinforce(seen[active], actions[active], advantages[active])
    return policy


def report(name: str, policy: Callable[[Arrays], ArrayLike]) -> None:
    env, seconds = tickpit.gym_env(ARENA), []
    for trial in range(TRIALS):
        (observation, _), is_over = env.reset(seed=trial), False
        while not is_over:
            observation, _, terminated, truncated, _ = env.step(policy(observation))
            is_over = terminated or truncated
        if (result := env.result()) and result.reason == "scenario-passed":
            seconds.append(result.ticks / 60)
    pace = f", in {np.mean(seconds):.1f} s of game time on average" if seconds else ""
    print(f"{name}: passes {len(seconds)} of {TRIALS}{pace}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--url", help="a server on which the trained policy then plays")
    flags = parser.parse_args()
    began = time.process_time()
    policy = train(flags.seed)
    print(f"{ARENAS * HORIZON * UPDATES} steps in {time.process_time() - began:.1f} s of CPU time")
    report("random", Policy(flags.seed))
    report("trained", policy)
    if flags.url:
        with tickpit.Client(tickpit.join("learner", flags.url, template=ARENA)) as client:
            print("served:", client.play(tickpit.PolicyBot(policy)).reason)


if __name__ == "__main__":
    main()
