"""What the PPO examples share: the policy, the training loop, and a trained model as a player.

    tickpit run duel --exec 'python examples/ppo.py duel.zip --stdio' --bot sentry

It needs `tickpit`, and `sb3-contrib` for Stable-Baselines3's PPO with action masks.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Mapping

import numpy as np
import tickpit
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.utils import ConstantSchedule
from tickpit.envs import EncodingOptions, action_space

Bots = Mapping[str, str | tickpit.Opponent]

# `rays` stands in for `tiles`, whose 1,089 numbers would take most of the training time.
ENCODING: EncodingOptions = {
    "observation": "flat",
    "parts": ["self", "players", "shots", "rules", "cooldowns", "rays", "contact"],
}

# With the win alone, a random policy would almost never see a reward.
REWARDS = tickpit.Rewards(win=0.5, loss=-0.5, damage_dealt=0.004, damage_taken=-0.001)

TRAINING_SEEDS = range(100_000)
FIRST_TEST_SEED = 1_000_000
LEARNING_RATE = 1e-3

# The network is small, so more threads or checks would cost more than they gain.
torch.set_num_threads(1)
torch.distributions.Distribution.set_default_validate_args(False)


class CompassPolicy(MaskableActorCriticPolicy):
    """An MLP policy that knows that the 16 headings of `move` and `aim` lie on a circle.

    Beside a logit for each heading it gives a few waves round the circle, so what it learns about
    one heading carries over to the next.
    """

    def _build(self, lr_schedule: Schedule) -> None:
        super()._build(lr_schedule)
        move, speed, aim, deed = action_space().nvec.tolist()
        count, angles = move + speed + aim + deed, torch.arange(16) * torch.pi / 8
        waves = 2 * torch.stack(
            [wave(turns * angles) for turns in (1, 2) for wave in (torch.cos, torch.sin)]
        )
        # Value 0 of each is no heading.
        placed = [
            torch.nn.functional.pad(waves, (at, count - at - 16)) for at in (1, move + speed + 1)
        ]
        basis = torch.cat([torch.eye(count), *placed])
        learned = torch.nn.Linear(self.mlp_extractor.latent_dim_pi, len(basis))
        self.init_weights(learned, gain=0.01)
        fixed = torch.nn.Linear(len(basis), count, bias=False)
        fixed.weight = torch.nn.Parameter(basis.T, requires_grad=False)
        self.action_net = torch.nn.Sequential(learned, fixed)
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5)


def load_player(file: str) -> tickpit.Opponent:
    """A saved model, frozen. One call of its network decides for all of its seats."""
    policy = MaskablePPO.load(file, device="cpu").policy
    return tickpit.Opponent(
        lambda rows, masks: policy.predict(rows, action_masks=masks)[0], batched=True, masked=True
    )


def read_flags(description: str | None, *, rounds: int, steps: int, out: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=int, default=rounds, help="it tests after each")
    parser.add_argument("--steps", type=int, default=steps, help="of training in a round")
    parser.add_argument("--matches", type=int, default=200, help="in a test")
    parser.add_argument("--arenas", type=int, default=128, help="that are played at once")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default=out, help="the model's file")
    return parser.parse_args()


def new_model(arena: str, bots: Bots, flags: argparse.Namespace) -> MaskablePPO:
    """It trains from every seat, since `tickpit run` rotates them too."""
    envs = tickpit.sb3_env(
        arena,
        flags.arenas,
        threads=2,
        bots=bots,
        rewards=REWARDS,
        seeds=TRAINING_SEEDS,
        rotate_seats=True,
        **ENCODING,
    )
    return MaskablePPO(
        CompassPolicy,
        envs,
        n_steps=64,
        batch_size=8 * envs.num_envs,
        n_epochs=3,
        gae_lambda=0.9,
        ent_coef=0.005,
        seed=flags.seed,
        device="cpu",
    )


def train(model: MaskablePPO, flags: argparse.Namespace) -> Iterator[str]:
    """After each round it saves the model, and yields the steps and the seconds so far."""
    began = time.monotonic()
    print("steps,seconds,wins,matches")
    for done in range(flags.rounds):
        model.lr_schedule = ConstantSchedule(LEARNING_RATE * min(1, 2 - 2 * done / flags.rounds))
        model.learn(flags.steps, reset_num_timesteps=False)
        model.save(flags.out)
        yield f"{model.num_timesteps},{time.monotonic() - began:.0f}"


def count_wins(model: MaskablePPO, arena: str, bots: Bots, matches: int) -> int:
    """Plays so many seeds that training never sees, once each and all at the same time."""
    envs = tickpit.vector_env(arena, matches, threads=2, bots=bots, rotate_seats=True, **ENCODING)
    observations, _ = envs.reset(seed=FIRST_TEST_SEED)
    is_open, wins = np.ones(envs.num_envs, bool), 0
    while is_open.any():
        actions, _ = model.predict(observations, action_masks=envs.action_masks())
        observations, _, terminated, _, info = envs.step(actions)
        if terminated.any():
            wins += int((info["is_success"] & is_open).sum())
            is_open &= ~terminated
    # Every agent of a team has its team's outcome.
    return wins // len(envs.agents)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit("usage: python ppo.py MODEL.zip [--stdio | --url URL ...]")
    trained = load_player(sys.argv[1])
    tickpit.main(lambda: tickpit.PolicyBot(trained, **ENCODING), sys.argv[2:])
