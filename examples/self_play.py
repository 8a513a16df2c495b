"""Trains a `skirmish` team against snapshots of itself, and prints its wins over the first."""

import tickpit
from numpy.typing import ArrayLike
from ppo import Bots, count_wins, load_player, new_model, read_flags, train

rivals: list[tickpit.Opponent] = []


def as_other_team(player: tickpit.Opponent) -> Bots:
    """Teams take the seats by turns."""
    return dict.fromkeys(["player-2", "player-4", "player-6"], player)


def latest_rival(rows: ArrayLike, masks: ArrayLike) -> ArrayLike:
    return rivals[-1].policy(rows, masks)


flags = read_flags(__doc__, rounds=8, steps=500_000, out="skirmish.zip")
bots = as_other_team(tickpit.Opponent(latest_rival, batched=True, masked=True))
model = new_model("skirmish", bots, flags)
# The first round is against the untrained network, and the first snapshot is taken after it.
model.save(flags.out)
rivals.append(load_player(flags.out))
for progress in train(model, flags):
    rivals.append(load_player(flags.out))
    wins = count_wins(model, "skirmish", as_other_team(rivals[1]), flags.matches)
    print(f"{progress},{wins},{flags.matches}", flush=True)
