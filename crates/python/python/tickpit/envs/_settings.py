"""What an environment can be told, and the checks on it."""

import json
import math
import operator
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias, TypedDict

ArenaName: TypeAlias = str | os.PathLike[str]

# The longest that a `move` lasts: 30 s.
MAX_STEPS_PER_ACTION = 600


@dataclass(frozen=True, kw_only=True)
class Rewards:
    """The weight of each term in a step's reward."""

    win: float = 1.0
    """Its side has won, or has passed the scenario."""
    loss: float = -1.0
    """Otherwise: it is down for good, another side has won, or the scenario has failed."""
    stage: float = 1.0
    """For each stage of a scenario that is passed."""
    score: float = 0.0
    """For each point of its own score."""
    energy: float = 0.0
    """For each unit that its reserve has gained. A loss counts against it."""
    approach: float = 0.0
    """For each metre nearer, in a straight line, to the objective in the first row of `zones`."""

    def __post_init__(self) -> None:
        for name, weight in asdict(self).items():
            if not math.isfinite(weight):
                raise ValueError(f"the reward `{name}` is {weight}; give a finite number")


class Options(TypedDict, total=False):
    """The keywords that every environment takes."""

    bots: Mapping[str, str]
    steps_per_action: int | None
    rewards: Rewards
    overrides: Mapping[str, Any]
    record: bool
    render_mode: str | None


class Settings:
    """Checked options, as the native module reads them."""

    def __init__(self, arena: ArenaName, options: Options, only_agent: str | None = None) -> None:
        if unknown := sorted(options.keys() - Options.__optional_keys__):
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"there is no option `{unknown[0]}`; the options are {known}")
        self.arena = os.fspath(arena)
        self.only_agent = only_agent
        bots = options.get("bots", {})
        if not isinstance(bots, Mapping):
            raise TypeError(f"bots is {bots!r}; name seats, as in {{'player-2': 'hunter'}}")
        self.bots = {str(seat): str(kind) for seat, kind in bots.items()}
        self.steps_per_action = checked_steps(options.get("steps_per_action"))
        self.rewards = options.get("rewards", Rewards())
        if not isinstance(self.rewards, Rewards):
            raise TypeError(f"rewards is {self.rewards!r}; give a tickpit.Rewards")
        overrides = options.get("overrides")
        self.overrides_json = json.dumps(dict(overrides)) if overrides else None
        self.record = bool(options.get("record"))
        self.render_mode = options.get("render_mode")
        if self.render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode is {self.render_mode!r}; give 'rgb_array' or None")


def checked_steps(steps: int | None) -> int | None:
    return None if steps is None else in_range("steps_per_action", steps, 1, MAX_STEPS_PER_ACTION)


def in_range(name: str, value: int, least: int, most: int) -> int:
    if not hasattr(value, "__index__") or not least <= value <= most:
        raise ValueError(f"{name} is {value!r}; give a whole number from {least} to {most}")
    return operator.index(value)
