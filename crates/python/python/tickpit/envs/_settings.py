"""What an environment can be told, and the checks on it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any

from numpy.typing import ArrayLike

from .._arenas import ArenaLike, find_arena
from ._checks import MAX_SEED, checked_steps, in_range, is_set, known_options
from ._encoding import Encoding, EncodingOptions
from ._opponents import Opponent

_MAX_POOLED_SEEDS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Rewards:
    """The weight of each term in a step's reward."""

    win: float = 1.0
    """Its side has won, or has passed the scenario."""
    loss: float = -1.0
    """Otherwise: its side is out, another side has won, or the scenario has failed."""
    stage: float = 1.0
    """For each stage of a scenario that is passed."""
    score: float = 0.0
    """For each point of its own score."""
    energy: float = 0.0
    """For each unit that its reserve has gained. A loss counts against it."""
    approach: float = 0.0
    """For each metre nearer, in a straight line, to the objective in the first row of `zones`."""
    down: float = 0.0
    """Each time that its own unit goes down. Give a negative weight."""
    damage_dealt: float = 0.0
    """For each unit that enemies' reserves lose to it, seen or not."""
    damage_taken: float = 0.0
    """For each unit that its reserve loses to shots and siphons. Give a negative weight."""
    approach_object: float = 0.0
    """For each metre nearer, in a straight line, to the object in `goal`."""
    carry: float = 0.0
    """For each metre that the object in `goal` comes nearer to its zone."""

    def __post_init__(self) -> None:
        for name, weight in asdict(self).items():
            if not math.isfinite(weight):
                raise ValueError(f"the reward `{name}` is {weight}; give a finite number")


class Options(EncodingOptions, total=False):
    """The keywords that every environment takes."""

    bots: Mapping[str, str | Opponent | Callable[[Any], ArrayLike]] | None
    steps_per_action: int | None
    rewards: Rewards
    keep_agents: bool
    rotate_seats: bool
    seeds: Iterable[int] | None
    overrides: Mapping[str, Any]
    record: bool
    render_mode: str | None


class Settings:
    """Checked options, as the native module reads them."""

    def __init__(self, arena: ArenaLike, options: Options, only_agent: str | None = None) -> None:
        known_options(options, Options)
        self.only_agent = only_agent
        self.encoding = Encoding(options)
        self.house_bots: dict[str, str] = {}
        self.opponents: dict[str, Opponent] = {}
        self._seat_bots({} if (bots := options.get("bots")) is None else bots)
        self.opponent_seats = sorted(self.opponents)
        self.steps_per_action = checked_steps(options.get("steps_per_action"))
        self.rewards = options.get("rewards", Rewards())
        if not isinstance(self.rewards, Rewards):
            raise TypeError(f"rewards is {self.rewards!r}; give a tickpit.Rewards")
        self.keep_agents = is_set(options, "keep_agents")
        self.rotate_seats = is_set(options, "rotate_seats")
        self.seeds = _checked_pool(options.get("seeds"))
        self.record = is_set(options, "record")
        self.render_mode = options.get("render_mode")
        if self.render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode is {self.render_mode!r}; give 'rgb_array' or None")
        self.arena = find_arena(arena, options.get("overrides"))

    def _seat_bots(self, bots: object) -> None:
        if not isinstance(bots, Mapping):
            raise TypeError(f"bots is {bots!r}; name seats, as in {{'player-2': 'hunter'}}")
        for seat, bot in bots.items():
            if isinstance(bot, Opponent):
                if bot.masked:
                    self.encoding.require_masks()
                self.opponents[str(seat)] = bot
            elif callable(bot):
                self.opponents[str(seat)] = Opponent(bot)
            elif isinstance(bot, str):
                self.house_bots[str(seat)] = bot
            else:
                raise TypeError(
                    f"bots: {seat} is a {type(bot).__name__}; give a house bot's name, or a "
                    "function from an observation to an action"
                )


def _checked_pool(seeds: Iterable[int] | None) -> list[int]:
    if seeds is None:
        return []
    fix = f"give 1 to {_MAX_POOLED_SEEDS:,} seeds, such as range(1000)"
    if not isinstance(seeds, Iterable):
        raise TypeError(f"seeds is {seeds!r}; {fix}")
    pool = list(islice(seeds, _MAX_POOLED_SEEDS + 1))
    if not 1 <= len(pool) <= _MAX_POOLED_SEEDS:
        raise ValueError(f"seeds has {'too many' if pool else 'none'}; {fix}")
    return [in_range("a seed in seeds", seed, 0, MAX_SEED) for seed in pool]
