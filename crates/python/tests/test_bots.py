"""One bot class, over the network and under `tickpit run --exec`."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
import tickpit
from hosting import BINARY, HOST_TOKEN, ROOT, Server, python_command, run

PATHFINDER = ROOT / "examples/pathfinder.py"


@pytest.mark.parametrize("scenario", ["labyrinth", "mind-the-gap"])
def test_a_bot_plays_the_same_match_both_ways(server: Server, scenario: str) -> None:
    command = python_command(PATHFINDER, "--stdio")
    headless = json.loads(run("run", scenario, "--exec", command, "--seed", "1", "--json"))
    arena_id = server.open(scenario, seed=1)
    flags = ["--url", server.url, "--arena", arena_id]
    subprocess.run([sys.executable, PATHFINDER, *flags], check=True)
    served = server.call("GET", f"/api/arenas/{arena_id}")["result"]
    assert headless["reason"] == "scenario-passed"
    assert served["stateHash"] == headless["stateHash"]


def test_a_bot_that_prints_and_does_nothing_does_not_forfeit(tmp_path: Path) -> None:
    program = tmp_path / "chatty.py"
    program.write_text(
        "import tickpit\n"
        "class Chatty(tickpit.Bot):\n"
        "    def act(self, view): print('thinking')\n"
        "tickpit.main(Chatty())\n"
    )
    output = run(
        "run", "pitch", "--seed", 1, "--exec", python_command(program, "--stdio"), "--json"
    )
    assert [each.get("forfeit") for each in json.loads(output)["ranking"]] == [None, None]


def test_a_wrong_answer_is_named(server: Server) -> None:
    class Untyped(tickpit.Bot):
        def act(self, view: tickpit.View) -> tickpit.Decision:
            return {"type": "wait"}

    with tickpit.Client(server.seat("first-walk")) as client:
        with pytest.raises(TypeError, match="return an action"):
            client.play(Untyped())


def test_a_bot_does_not_load_the_training_libraries() -> None:
    code = "import sys, tickpit; print({'numpy', 'gymnasium', 'pettingzoo'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_prints_at_import_and_native_writes_to_stdout_do_no_harm(tmp_path: Path) -> None:
    program = tmp_path / "noisy.py"
    program.write_text(
        "import os, subprocess\n"
        "print('somelib loaded', flush=True)\n"
        "os.write(1, b'half a line')\n"
        "import tickpit\n"
        "class Noisy(tickpit.Bot):\n"
        "    def act(self, view):\n"
        "        os.write(1, b'{native}\\n')\n"
        "        if view.state.turn == 2: subprocess.run('echo child; cat', shell=True)\n"
        "        return tickpit.Withdraw() if view.state.turn == 3 else None\n"
        "    def finish(self, result): print(result.ranking[1].energy.initial)\n"
        "tickpit.main(Noisy())\n"
    )
    command = [BINARY, "run", "duel", "--sandbox", "--exec", python_command(program, "--stdio")]
    done = subprocess.run(command, capture_output=True, text=True)
    printed = ["somelib loaded", "half a line", *["{native}"] * 3, "child", "500.0"]
    assert (done.returncode, sorted(done.stderr.splitlines())) == (0, sorted(printed))


def test_a_breakpoint_has_the_terminal_when_nothing_is_timed(tmp_path: Path) -> None:
    program = tmp_path / "paused.py"
    program.write_text(
        "import tickpit\n"
        "class Paused(tickpit.Bot):\n"
        "    def act(self, view):\n"
        "        if view.state.turn == 2: breakpoint()\n"
        "        return tickpit.Withdraw() if view.state.turn == 3 else None\n"
        "tickpit.main(Paused())\n"
    )
    flags = ["--exec-timeout", "0", "--exec", python_command(program, "--stdio")]
    ours, theirs = pty.openpty()
    command = ["setsid", "--ctty", "--wait", BINARY, "run", "duel", *flags]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.write(ours, b"p view.state.tick * 1000\ncontinue\n")
        try:
            assert process.wait(timeout=60) == 0
        finally:
            process.kill()
    assert b"(Pdb) 15000" in os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)


def test_main_takes_a_reserved_seat_by_its_token_and_sees_its_time_bank(server: Server) -> None:
    class Quitter(tickpit.Bot):
        def act(self, view: tickpit.View) -> tickpit.Decision:
            self.seen = (view.me.gaii, view.state.time_bank_seconds)
            return tickpit.Withdraw()

    arena = {"template": "first-walk", "clock": "lockstep", "timeBankSeconds": 7}
    seats = server.call("POST", "/api/arenas", {**arena, "seats": [{"gaii": "Zoë/1"}]})["seats"]
    bot = Quitter()
    result = tickpit.main(bot, ["--url", server.url, "--token", seats[0]["token"]])
    assert (bot.seen, result.ranking[0].down_reason) == (("Zoë/1", 7), "withdrew")
    with pytest.raises(SystemExit, match="no seat's token"):
        tickpit.main(bot, ["--url", server.url, "--token", HOST_TOKEN])
