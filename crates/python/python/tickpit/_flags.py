"""The command line of `tickpit.main`."""

import argparse
import os
from collections.abc import Sequence

from .seats import DEFAULT_URL

_LEAGUE_FLAGS = ("version", "challenge", "matches")
_SEAT_FLAGS = ("stdio", "template", "arena", "opponent", "token", "join_code", "gaii", "team")


def read_flags(bot: object, argv: Sequence[str] | None) -> argparse.Namespace:
    """The flags, with their defaults. It exits with a message if they do not fit together."""
    parser = _parser(bot.__doc__)
    flags = parser.parse_args(argv)
    # The link of one of the viewer's pages will do.
    flags.url, flags.key = flags.url.partition("#")[0], flags.key.strip()
    if mistake := _seat_mistake(flags) if flags.league is None else _league_mistake(flags):
        parser.error(mistake)
    if flags.gaii is None:
        flags.gaii = getattr(bot, "__name__", type(bot).__name__)
    if flags.matches is None and flags.challenge is not None:
        flags.matches = 1
    return flags


def _parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--stdio", action="store_true", help="play under `tickpit run --exec`")
    parser.add_argument(
        "--url",
        default=os.environ.get("TICKPIT_URL") or DEFAULT_URL,
        help="the server (default: %(default)s, or set TICKPIT_URL)",
    )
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
    parser.add_argument("--gaii", "--name", metavar="NAME", help="its name")
    parser.add_argument("--team")
    parser.add_argument(
        "--key",
        default=os.environ.get("TICKPIT_KEY", ""),
        help="your account's key, for a league or to play under its name (or set TICKPIT_KEY)",
    )
    league = parser.add_argument_group("in a league")
    league.add_argument("--league", metavar="NAME", help="play there, one match after another")
    league.add_argument(
        "--version",
        metavar="NAME",
        help="each version has its own rating (default: a hash of this script)",
    )
    league.add_argument(
        "--challenge", metavar="OPPONENT", help="play that house bot or account, unrated"
    )
    league.add_argument(
        "--matches",
        metavar="N",
        type=int,
        help="stop after this many (default: never, or 1 with --challenge)",
    )
    return parser


def _seat_mistake(flags: argparse.Namespace) -> str | None:
    for name in _LEAGUE_FLAGS:
        if getattr(flags, name) is not None:
            return f"--{name} is for a league; give --league too"
    if flags.join_code and not flags.arena:
        return "--join-code opens one arena; give --arena too"
    chooses_a_seat = flags.template or flags.opponent or flags.join_code or flags.team
    if flags.token and chooses_a_seat and not flags.stdio:
        return "a token has its seat; leave out --template, --opponent, --join-code and --team"
    return None


def _league_mistake(flags: argparse.Namespace) -> str | None:
    for name in _SEAT_FLAGS:
        if getattr(flags, name):
            also = {"token": " and TICKPIT_SEAT_TOKEN", "gaii": " and --name"}.get(name, "")
            return f"a league chooses your seat; leave out --{name.replace('_', '-')}{also}"
    if not flags.league:
        return "--league needs the league's name"
    if not flags.key:
        return "a league needs your account's key; set TICKPIT_KEY, or give --key"
    if flags.matches is not None and flags.matches < 1:
        return "--matches must be at least 1"
    return None
