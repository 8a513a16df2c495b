"""A bot as a program: on a server, in a league, or under `tickpit run --exec`."""

import argparse
import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import BinaryIO

from ._bot import Bot, command_for
from ._client import Client
from ._console import printable, say
from ._exchange import Exchange
from ._flags import read_flags
from ._league import play_league
from ._league_queue import LeagueQueue
from ._makers import MakeBot, maker_of, one_of
from .errors import DisconnectedError, TickpitError
from .results import MatchResult
from .seats import Seat, join, owned_seat, seat_with


def _take_over_stdio() -> tuple[BinaryIO, BinaryIO]:
    """Keeps stdin and stdout for the match.

    Everything else in the process, native code and child processes too, writes to stderr from here
    on. It reads from the terminal if there is one, so `breakpoint()` works.
    """
    frames, commands = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout.flush()
    try:
        other_input = os.open("/dev/tty", os.O_RDONLY)
    except OSError:
        other_input = os.open(os.devnull, os.O_RDONLY)
    os.dup2(other_input, 0)
    os.close(other_input)
    # This ends any line that a library began, and the blank line says that its text was no answer.
    commands.write(b"\n\n")
    commands.flush()
    return frames, commands


def play_stdio(bot: Bot) -> MatchResult:
    """Plays the match on stdin and stdout. Whatever else is printed from now on goes to stderr."""
    exchange, (frames, commands) = Exchange(), _take_over_stdio()
    with redirect_stdout(sys.stderr):
        for line in frames:
            exchange.take(line)
            if not exchange.has_news:
                continue
            if view := exchange.next_view():
                bot.observe(view)
                if view.can_act and (command := command_for(bot.act(view), view)):
                    commands.write(f"{exchange.ask(command)}\n".encode())
                    commands.flush()
            elif exchange.result:
                bot.finish(exchange.result)
                return exchange.result
    raise DisconnectedError("stdin ended before the match did; run this with `tickpit run --exec`")


def main(bot: Bot | MakeBot, argv: Sequence[str] | None = None) -> MatchResult | None:
    """Plays where the command line says, and exits with a message if it cannot.

    `bot` is a bot, or a class or function that makes one with no arguments. In a league each seat
    of each match gets a new bot, or a deep copy of the one given.

    It returns the last match's result. Only in a league can there be none.
    """
    flags = read_flags(bot, argv)
    try:
        if flags.league is not None:
            return _play_league(maker_of(bot), flags)
        if flags.stdio:
            return play_stdio(one_of(bot))
        return _play_served(one_of(bot), flags)
    except TickpitError as error:
        sys.exit(f"error: {printable(str(error))}")
    except KeyboardInterrupt:
        # A traceback would say nothing. This is the code that a shell gives for Ctrl-C.
        sys.exit(130)


def _play_league(make_bot: MakeBot, flags: argparse.Namespace) -> MatchResult | None:
    version = _script_version() if flags.version is None else flags.version
    with closing(
        LeagueQueue(flags.url, flags.league, flags.key, version, flags.challenge)
    ) as queue:
        say(f"queueing in {flags.league} as version {version or 'default'}")
        return play_league(queue, make_bot, flags.matches)


def _script_version() -> str | None:
    """An edited bot gets a new rating, with no flag to remember.

    The hash is of the script, and of the modules that it has imported from its own folder.
    """

    def file_of(module: object) -> Path:
        return Path(getattr(module, "__dict__", {}).get("__file__") or "").resolve()

    script = file_of(sys.modules["__main__"])
    # Python itself, or a venv, may be in that folder too.
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    installed = [Path(folder).resolve() for folder in libraries]
    own = {
        file
        for file in map(file_of, list(sys.modules.values()))
        if file.is_relative_to(script.parent) and file.is_file()
        if not any(map(file.is_relative_to, installed))
    }
    try:
        sources = [file.read_bytes() for file in [script, *sorted(own - {script})]]
    except OSError:
        return None
    return hashlib.sha256(b"\0".join(sources)).hexdigest()[:8]


def _take_seat(flags: argparse.Namespace) -> Seat:
    if flags.token:
        return seat_with(flags.token, flags.url)
    if flags.key and flags.arena:
        if seat := owned_seat(flags.gaii, flags.url, flags.arena, flags.key):
            return seat
    return join(
        flags.gaii,
        flags.url,
        template=flags.template,
        opponent=flags.opponent,
        arena_id=flags.arena,
        join_code=flags.join_code,
        team=flags.team,
        key=flags.key,
    )


def _play_served(bot: Bot, flags: argparse.Namespace) -> MatchResult:
    seat = _take_seat(flags)
    if seat.watch_url:
        print("Watch at", seat.watch_url, file=sys.stderr)
    with Client(seat) as client:
        result = client.play(bot)
    print("Result:", result.reason, [(each.rank, each.gaii) for each in result.ranking])
    return result
