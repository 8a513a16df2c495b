"""One bot class, over the network and under `tickpit run --exec`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import tickpit
from hosting import ROOT, Server, python_command, run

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
