"""A server with a league, and bots that play in it as programs."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from hosting import Server

_ROOM = {"timeLimitSeconds": 1, "map": {"rows": ["#" * 9, *["#.......#"] * 5, "#" * 9]}}
ARENAS = {
    "pair": {**_ROOM, "maxPlayers": 2},
    "teams": {**_ROOM, "maxPlayers": 4, "teams": ["red", "blue"]},
}


def serve_arenas(folder: Path) -> Server:
    (folder / "arenas").mkdir()
    for name, arena in ARENAS.items():
        (folder / f"arenas/{name}.json").write_text(json.dumps({"name": name, **arena}))
    return Server(folder / "data", "--arenas", folder / "arenas")


class Program:
    """A script that calls `tickpit.main`."""

    def __init__(self, script: Path, code: str, key: str, flags: list[object]) -> None:
        self.script = script
        script.write_text("import sys, tickpit\n" + textwrap.dedent(code))
        self.process = subprocess.Popen(
            [sys.executable, script, *map(str, flags)],
            env={**os.environ, "TICKPIT_KEY": f" {key}\n"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.stderr = ""

    def await_stderr(self, text: str) -> None:
        for line in self.process.stderr:
            self.stderr += line
            if text in line:
                return
        raise AssertionError(f"no {text!r} in:\n{self.stderr}")

    def press_enter(self) -> None:
        self.process.stdin.write("\n")
        self.process.stdin.flush()

    def finish(self, status: int = 0) -> list[str]:
        """Waits for its exit, and returns the lines of its stdout."""
        self.stderr += self.process.stderr.read()
        assert self.process.wait() == status, self.stderr
        return self.process.stdout.read().splitlines()


class League:
    """A league on a server, with the programs that play in it."""

    def __init__(self, server: Server, folder: Path, name: str, **settings: Any) -> None:
        self.server, self.folder, self.name = server, folder, name
        self.route = f"/api/leagues/{name}"
        self.programs: list[Program] = []
        self._keys: dict[str, str] = {}
        server.call("POST", "/api/leagues", {"name": name, "anchors": [], **settings})

    def key(self, account: str) -> str:
        if account not in self._keys:
            self._keys[account] = self.server.call("POST", "/api/accounts", {"name": account})[
                "key"
            ]
        return self._keys[account]

    def flags(self, account: str) -> list[str]:
        """For a call of `tickpit.main` in the test's own process."""
        return ["--url", self.server.url, "--league", self.name, "--key", self.key(account)]

    def start(self, account: str, code: str, *flags: object) -> Program:
        script = self.folder / f"bot{len(self.programs)}.py"
        everything = ["--url", self.server.url, "--league", self.name, *flags]
        self.programs.append(Program(script, code, self.key(account), everything))
        return self.programs[-1]

    def close(self) -> None:
        for program in self.programs:
            program.process.kill()
            program.process.communicate()
