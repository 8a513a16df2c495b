"""A bot: views in, commands out. It knows nothing of how they travel."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from .actions import Action, Command, Wait
from .errors import RefusedError
from .results import MatchResult
from .view import View

Decision: TypeAlias = Command | Action | Sequence[Action] | None


class Bot(ABC):
    @abstractmethod
    def act(self, view: View) -> Decision:
        """Answers a view in which the unit can act. None leaves the unit to what it is doing."""

    def observe(self, view: View) -> None:  # noqa: B027
        """Gets every view, before `act`: also in the lobby, in a pause, and when down."""

    def finish(self, result: MatchResult) -> None:  # noqa: B027
        """Gets the match's result."""


class AsyncBot(ABC):
    """A `Bot` that can await, as one that asks a model must. It plays on an `AsyncClient`."""

    @abstractmethod
    async def act(self, view: View) -> Decision:
        """As `Bot.act`."""

    def observe(self, view: View) -> None:  # noqa: B027
        """As `Bot.observe`."""

    def finish(self, result: MatchResult) -> None:  # noqa: B027
        """As `Bot.finish`."""


def command_for(decision: Decision, view: View) -> Command | None:
    """A lockstep turn gets `wait` in place of nothing, or the match would stand still."""
    if isinstance(decision, Action):
        decision = [decision]
    if decision is None or isinstance(decision, list | tuple):
        decision = Command(decision or [])
    if not isinstance(decision, Command):
        raise TypeError(
            f"act() returned {decision!r}; return an action, a list of them, a Command or None"
        )
    if decision.actions:
        return decision
    is_needed = view.state.turn is not None or decision.debug is not None
    return Command([Wait()], decision.debug) if is_needed else None


@contextmanager
def forgiving_lateness(view: View) -> Iterator[None]:
    """A command that has missed its moment is no fault in the bot, which gets another view."""
    try:
        yield
    except RefusedError as refusal:
        # A spent budget grows back as the match goes on. A lockstep match would wait for the
        # refused command instead, and send no other view.
        will_pass = refusal.code == "rate-limited" and view.state.turn is None
        if not will_pass and refusal.code not in ("stale-turn", "queue-full", "unavailable"):
            raise
        logging.getLogger("tickpit").warning("a command was dropped: %s", refusal)
