"""A bot as a program: on a server, or under `tickpit run --exec`."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import BinaryIO

from ._bot import Bot, command_for
from ._client import Client
from ._exchange import Exchange
from .errors import DisconnectedError, TickpitError
from .results import MatchResult
from .seats import DEFAULT_URL, Seat, join, seat_with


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


def main(bot: Bot, argv: Sequence[str] | None = None) -> MatchResult:
    """Plays one match where the command line says, and exits with a message if it cannot."""
    parser = argparse.ArgumentParser(description=bot.__doc__)
    parser.add_argument("--stdio", action="store_true", help="play under `tickpit run --exec`")
    parser.add_argument("--url", default=DEFAULT_URL, help="the server (default: %(default)s)")
    place = parser.add_mutually_exclusive_group()
    place.add_argument("--template", metavar="NAME", help="join that template's lobby")
    place.add_argument("--arena", metavar="ID", help="join that arena")
    place.add_argument("--opponent", metavar="KIND", help="duel that house bot (default: hunter)")
    parser.add_argument(
        "--token",
        default=os.environ.get("TICKPIT_SEAT_TOKEN"),
        help="take the seat with that token, such as a reserved one (or set TICKPIT_SEAT_TOKEN)",
    )
    parser.add_argument("--join-code", metavar="CODE", help="for a private --arena")
    parser.add_argument("--gaii", metavar="NAME", default=type(bot).__name__, help="its name")
    parser.add_argument("--team")
    flags = parser.parse_args(argv)
    if flags.join_code and not flags.arena:
        parser.error("--join-code opens one arena; give --arena too")
    chooses_a_seat = flags.template or flags.opponent or flags.join_code or flags.team
    if flags.token and chooses_a_seat and not flags.stdio:
        parser.error(
            "a token has its seat; leave out --template, --opponent, --join-code and --team"
        )
    try:
        return play_stdio(bot) if flags.stdio else _play_served(bot, flags)
    except TickpitError as error:
        sys.exit(f"error: {error}")


def _take_seat(flags: argparse.Namespace) -> Seat:
    if flags.token:
        return seat_with(flags.token, flags.url)
    return join(
        flags.gaii,
        flags.url,
        template=flags.template,
        opponent=flags.opponent,
        arena_id=flags.arena,
        join_code=flags.join_code,
        team=flags.team,
    )


def _play_served(bot: Bot, flags: argparse.Namespace) -> MatchResult:
    seat = _take_seat(flags)
    if seat.watch_url:
        print("Watch at", seat.watch_url, file=sys.stderr)
    with Client(seat) as client:
        result = client.play(bot)
    print("Result:", result.reason, [(each.rank, each.gaii) for each in result.ranking])
    return result
