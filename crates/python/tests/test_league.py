"""`tickpit.main` in a league, and with an account's key."""

import asyncio
import hashlib
import signal
import textwrap
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import tickpit
from hosting import Server
from leagues import League, serve_arenas
from relay import Relay

Open = Callable[..., League]

FRESH = """
    class Fresh(tickpit.Bot):
        has_finished = False
        def act(self, view): assert not self.has_finished
        def finish(self, result): self.has_finished = True
    tickpit.main(Fresh())
"""
HELD = """
    class Held(tickpit.Bot):
        was_held = False
        def act(self, view):
            if view.state.turn == 2 and not self.was_held:
                self.was_held = True
                print("held", file=sys.stderr)
                open(0, "rb", buffering=0, closefd=False).read(1)
    tickpit.main(Held)
"""


class Idle(tickpit.Bot):
    def act(self, view: tickpit.View) -> tickpit.Decision:
        return None


class Quitter(tickpit.Bot):
    def act(self, view: tickpit.View) -> tickpit.Decision:
        return tickpit.Withdraw()


@pytest.fixture(scope="module")
def host(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    shared = serve_arenas(tmp_path_factory.mktemp("leagues"))
    yield shared
    shared.kill()


@pytest.fixture
def open_league(host: Server, tmp_path: Path) -> Iterator[Open]:
    with ExitStack() as stack:

        def opened(name: str, template: str = "pair", server: Server = host, **settings) -> League:
            league = League(server, tmp_path, name, template=template, **settings)
            return stack.enter_context(closing(league))

        yield opened


def test_an_edit_of_an_imported_module_makes_a_new_version(open_league: Open, tmp_path) -> None:
    league, said = open_league("edits"), []
    for edit, name in enumerate(["brain.py", "unused.py", "brain.py"]):
        (tmp_path / name).write_text("#" * edit)
        bot = league.start("uma", "import brain\n" + textwrap.dedent(FRESH), "--challenge", "idle")
        bot.finish()
        said.append(bot.stderr)
    assert said[0] == said[1] != said[2]


def test_it_plays_match_after_match_as_its_scripts_version(open_league: Open, capsys) -> None:
    league = open_league("row")
    ada = league.start("ada", FRESH, "--matches", 3)
    tickpit.main(Quitter, [*league.flags("bob"), "--matches", "3", "--version", "v2"])
    assert capsys.readouterr().out.splitlines() == ["lost against ada (rated)"] * 3
    assert ada.finish() == ["won against bob (rated)"] * 3
    version = hashlib.sha256(ada.script.read_bytes()).hexdigest()[:8]
    assert ada.stderr == f"queueing in row as version {version}\n"
    rows: list[dict] = []
    while sum(row["played"] for row in rows) < 6:
        rows = league.server.call("GET", f"{league.route}/standings")["standings"]
    standings = {row["name"]: (row["version"], row["wins"]) for row in rows}
    assert standings == {"ada": (version, 3), "bob": ("v2", 0)}


def test_a_teams_seats_connect_before_their_bots_are_made(open_league: Open, capsys) -> None:
    league = open_league("teams", "teams")
    both_are_being_made, names = threading.Barrier(2, timeout=20), []

    class Member(Idle):
        def observe(self, view: tickpit.View) -> None:
            self.name = view.me.gaii

        def finish(self, result: tickpit.MatchResult) -> None:
            names.append(self.name)

    def make_slowly() -> Member:
        both_are_being_made.wait()
        assert len(streams.requests) == 3, "the queue's connection, and a stream for each seat"
        return Member()

    with Relay(league.server.url) as streams:
        url = f"http://127.0.0.1:{streams.port}"
        tickpit.main(make_slowly, [*league.flags("cy"), "--challenge", "idle", "--url", url])
    assert capsys.readouterr().out == "drew against idle (challenge)\n"
    assert sorted(names) == ["cy #1", "cy #2"]


def test_restarts_in_the_queue_and_in_a_match_cost_nothing(open_league: Open, tmp_path) -> None:
    server = serve_arenas(tmp_path)
    try:
        league = open_league("restarts", server=server)
        ada = league.start("ada", HELD, "--matches", 1)
        ada.await_stderr("queueing")
        server.stop()
        ada.await_stderr("trying until it works")
        server.start()
        bob = league.start("bob", FRESH, "--matches", 1)
        ada.await_stderr("held")
        server.kill()
        ada.press_enter()
        for program in (ada, bob):
            program.await_stderr("trying until it works")
        server.start()
        assert ada.finish() == ["drew against bob (rated)"]
        assert bob.finish() == ["drew against ada (rated)"]
        assert [each.stderr.count("trying until") for each in (ada, bob)] == [2, 1]
    finally:
        server.kill()


@pytest.mark.parametrize("lost", ["ack", "match-ended"])
def test_a_stream_that_is_lost_for_good_costs_no_match_and_no_result(
    lost: str, open_league: Open, monkeypatch: pytest.MonkeyPatch, capsys
) -> None:
    monkeypatch.setattr("tickpit._league_seat._RECONNECT_SECONDS", 0)
    league, calls = open_league(lost), []

    class Cut(Idle):
        def __init__(self) -> None:
            relay.lose(f'"{lost}"')
            calls.append("made")

        def finish(self, result: tickpit.MatchResult) -> None:
            calls.append("finished")

    with Relay(league.server.url) as relay:
        url = f"http://127.0.0.1:{relay.port}"
        tickpit.main(Cut, [*league.flags(f"{lost} loser"), "--challenge", "idle", "--url", url])
    printed = capsys.readouterr()
    assert (printed.out, calls) == ("drew against idle (challenge)\n", ["made", "finished"])
    assert "asking the queue again" in printed.err


def test_a_match_whose_arena_is_closed_has_no_result(open_league: Open, capsys) -> None:
    league = open_league("closed")

    class Closing(Idle):
        def act(self, view: tickpit.View) -> tickpit.Decision:
            (match,) = league.server.call("GET", f"{league.route}/matches")["matches"]
            league.server.call("DELETE", f"/api/arenas/{match['arenaId']}")

    tickpit.main(Closing, [*league.flags("dot"), "--challenge", "idle"])
    printed = capsys.readouterr()
    assert printed.out == "no result against idle (challenge)\n"
    assert "Traceback" not in printed.err


def test_a_bot_that_fails_leaves_and_queues_again(open_league: Open, capsys) -> None:
    class Raising(tickpit.Bot):
        def act(self, view: tickpit.View) -> tickpit.Decision:
            raise tickpit.DisconnectedError("the bot's own")

    class Refused(tickpit.Bot):
        def act(self, view: tickpit.View) -> tickpit.Decision:
            return tickpit.Project(energy_amount=-1)

    bots = iter([Raising(), Refused(), Idle()])
    flags = [*open_league("bugs").flags("ed"), "--challenge", "idle", "--matches", "3"]
    tickpit.main(lambda: next(bots), flags)
    printed = capsys.readouterr()
    forfeit = "lost against idle (challenge): it forfeited: it left the match (turn 1)"
    assert printed.out.splitlines() == [forfeit, forfeit, "drew against idle (challenge)"]
    assert printed.err.count("Traceback") == 2
    assert "the bot's own" in printed.err and "energyAmount" in printed.err


def test_a_bot_that_never_returns_is_ended_and_the_next_match_is_played(
    open_league: Open, monkeypatch: pytest.MonkeyPatch, capsys
) -> None:
    monkeypatch.setattr("tickpit._league._STUCK_CHECK_SECONDS", 0.1)
    was_ended = threading.Event()

    class Spinning(tickpit.Bot):
        def act(self, view: tickpit.View) -> tickpit.Decision:
            try:
                while view.state.turn == 2:
                    pass
            except SystemExit:
                was_ended.set()
                raise

    bots = iter([Spinning(), Idle()])
    league = open_league("stuck", timeBankSeconds=0.5, timeIncrementSeconds=0.5)
    flags = [*league.flags("eli"), "--challenge", "idle", "--matches", "2"]
    tickpit.main(lambda: next(bots), [*flags, "--url", f"{league.server.url}/#/league?name=stuck"])
    printed = capsys.readouterr()
    lost, drew = printed.out.splitlines()
    assert "its time bank ran out (turn 2)" in lost and drew == "drew against idle (challenge)"
    assert "still running here" in printed.err and "in act" in printed.err
    assert was_ended.wait(20)


def test_ctrl_c_leaves_the_seat_and_the_seasons_end_is_no_error(open_league: Open) -> None:
    league = open_league("season", finalists=0)
    # A shell's background job starts with this signal ignored.
    on_a_terminal = "\n    import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    fay, gus = league.start("fay", on_a_terminal + HELD), league.start("gus", FRESH)
    fay.await_stderr("held")
    fay.process.send_signal(signal.SIGINT)
    assert (fay.finish(), fay.stderr.splitlines()[1:]) == ([], ["held"])
    line = gus.process.stdout.readline()
    assert line == "won against fay (rated): fay forfeited: it left the match (turn 2)\n"
    league.server.call("POST", f"{league.route}/close", {})
    assert gus.finish() == []
    assert "season 1 is over" in gus.stderr


def test_a_program_whose_seat_is_taken_over_exits_and_leaves_it(open_league: Open, capsys) -> None:
    league = open_league("twice")
    older = league.start("hal", HELD, "--challenge", "idle")
    older.await_stderr("held")

    def make() -> Idle:
        older.press_enter()
        older.process.wait()
        return Idle()

    tickpit.main(make, [*league.flags("hal"), "--challenge", "idle"])
    assert capsys.readouterr().out == "drew against idle (challenge)\n"
    assert older.finish(1) == []
    assert "one program with a key" in older.stderr


def test_a_trained_policy_can_be_copied_for_each_match(open_league: Open, capsys) -> None:
    bot = tickpit.PolicyBot(lambda _: [0, 0, 0, 0])
    tickpit.main(bot, [*open_league("policy").flags("ivy"), "--challenge", "idle"])
    assert capsys.readouterr().out == "drew against idle (challenge)\n"


def test_mistakes_end_it_with_a_message_that_has_no_key(open_league: Open, capsys) -> None:
    flags = open_league("mistakes").flags("jo")
    locked = Idle()
    locked.lock = threading.Lock()
    for bot, more, message in [
        (Idle, ["--key", "secret"], "unauthorized"),
        (Idle, ["--key", "sec\nret"], "copy it again"),
        (Idle, ["--key", " "], "set TICKPIT_KEY"),
        (Idle, ["--league", "nowhere"], "not-found"),
        (Idle, ["--challenge", "jo"], "that is you"),
        (Idle, ["--template", "duel"], "leave out --template"),
        (Idle, ["--url", "nowhere"], "cannot reach"),
        (locked, [], "cannot be copied"),
        (lambda view: None, [], "with no arguments"),
    ]:
        with pytest.raises(SystemExit) as ending:
            tickpit.main(bot, flags + more)
        printed = f"{capsys.readouterr().err}{ending.value.code}"
        assert ending.value.code and message in printed
        assert "secret" not in printed and flags[-1] not in printed


def test_a_key_opens_its_accounts_name_and_its_reserved_seat(host: Server) -> None:
    key = host.call("POST", "/api/accounts", {"name": "kim"})["key"]
    with pytest.raises(tickpit.RefusedError, match="unauthorized"):
        tickpit.join("kim", host.url)
    assert tickpit.join("kim", host.url, key=key).gaii == "kim"
    assert asyncio.run(tickpit.join_async("kim", host.url, key=key)).gaii == "kim"
    for seats in ({}, {"seats": [{"gaii": "kim"}]}):
        flags = ["--url", host.url, "--arena", host.open("first-walk", **seats)]
        result = tickpit.main(Quitter, [*flags, "--name", "kim", "--key", key])
        assert [each.gaii for each in result.ranking] == ["kim"]
