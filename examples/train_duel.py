"""Trains a `duel` policy against `sentry` with PPO, and prints its wins on new seeds as it goes."""

from ppo import count_wins, new_model, read_flags, train

BOTS = {"player-2": "sentry"}

flags = read_flags(__doc__, rounds=10, steps=500_000, out="duel.zip")
model = new_model("duel", BOTS, flags)
for progress in train(model, flags):
    wins = count_wins(model, "duel", BOTS, flags.matches)
    print(f"{progress},{wins},{flags.matches}", flush=True)
