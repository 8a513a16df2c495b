"""Bots from what `tickpit.main` is given: a bot, or a class or function that makes one."""

import copy
import inspect
from collections.abc import Callable
from typing import TypeAlias, cast

from ._bot import Bot
from .errors import TickpitError

MakeBot: TypeAlias = Callable[[], Bot]


def one_of(source: Bot | MakeBot) -> Bot:
    """The bot for a single seat."""
    return maker_of(source)() if _is_maker(source) else cast(Bot, source)


def maker_of(source: Bot | MakeBot) -> MakeBot:
    """Makes bots that share no state. It raises now for what would fail in every match."""
    if _is_maker(source):
        make = cast(MakeBot, source)
        try:
            inspect.signature(make).bind()
        except TypeError as cause:
            raise TickpitError(
                f"cannot make a bot with no arguments ({cause}); give tickpit.main a bot, or a "
                "function such as `lambda: MyBot(model)`"
            ) from None
        return make
    bot = cast(Bot, source)
    try:
        copy.deepcopy(bot)
    except Exception as cause:
        raise TickpitError(
            f"each match needs a new bot, and this one cannot be copied ({cause}); give "
            "tickpit.main its class, or a function such as `lambda: MyBot(model)`"
        ) from None
    return lambda: copy.deepcopy(bot)


def _is_maker(source: object) -> bool:
    # A bot may be callable too, as a neural network is.
    return isinstance(source, type) or not hasattr(source, "act")
