"""One face for both clients, and ways to play with it."""

import asyncio
from collections.abc import Callable
from typing import Any

import tickpit
from tickpit import Move

Connect = Callable[..., tickpit.Client]

# Lays `first-walk` out alike for every seed: one zone ahead of the unit, and one behind.
FIXED_WALK = {
    "spawns": [{"x": 5, "y": 3, "facingDegrees": 0}],
    "zones": [{"id": "first", "x": 12, "y": 3}, {"id": "second", "x": 2, "y": 3}],
}


class Blocking:
    """An async client with the sync one's face."""

    def __init__(self, runner: asyncio.Runner, client: tickpit.AsyncClient) -> None:
        self.runner, self.client = runner, client

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.client, name)
        if not callable(found):
            return found
        return lambda *args, **keywords: self.runner.run(found(*args, **keywords))


def until(client: tickpit.Client, holds: Callable[[tickpit.View], object]) -> tickpit.View:
    while not holds(view := client.receive()):
        pass
    return view


def next_turn(client: tickpit.Client) -> tickpit.View:
    return until(client, lambda view: view.can_act)


class Walker(tickpit.Bot):
    def act(self, view: tickpit.View) -> tickpit.Decision:
        return Move(waypoints=[view.observation.arena.mode_params.objectives[0].position])
