"""The real binary, as a server and as a command."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

import httpx
import tickpit

ROOT = Path(__file__).parents[3]
BINARY = Path(os.environ.get("TICKPIT", ROOT / "target/debug/tickpit")).absolute()
HOST_TOKEN = "the-host-token-of-these-tests"


def run(*args: object) -> str:
    done = subprocess.run([BINARY, *map(str, args)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def python_command(*args: object) -> str:
    return shlex.join([sys.executable, *map(str, args)])


class Server:
    def __init__(self, data: Path, *flags: object) -> None:
        self.data = data
        self.flags = [str(flag) for flag in flags]
        self.url = ":0"
        self.http = httpx.Client(
            headers={"Authorization": f"Bearer {HOST_TOKEN}"}, timeout=60, trust_env=False
        )
        self.start()

    def start(self) -> None:
        """On a free port at first, and on the same one after that."""
        flags = ["--port", self.url.rpartition(":")[2], "--data", self.data, "--no-demo"]
        flags += ["--host-token", HOST_TOKEN, "--stop-with-stdin", "--log-level", "warn"]
        self.process = subprocess.Popen(
            [BINARY, "serve", *flags, *self.flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        line = self.process.stdout.readline()
        assert line.startswith("listening on "), line
        self.url = line.split()[-1]

    def kill(self) -> None:
        if self.process.returncode is None:
            self.process.kill()
            self.process.communicate()

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def call(self, method: str, path: str, body: Any = None) -> Any:
        reply = self.http.request(method, f"{self.url}{path}", json=body).json()
        assert reply["ok"], reply
        return reply["data"]

    def open(self, template: str, **overrides: Any) -> str:
        """A new arena's id. It is on the lockstep clock and waits for ever, unless told not to."""
        patient = {"clock": "lockstep", "turnTimeoutSeconds": 0, "lobbySeconds": 0}
        body = {"template": template, **patient, **overrides}
        return self.call("POST", "/api/arenas", body)["arenaId"]

    def seat(self, template: str, **overrides: Any) -> tickpit.Seat:
        return tickpit.join("tester", self.url, arena_id=self.open(template, **overrides))

    def steer(self, seat: tickpit.Seat, verb: str, body: Any = None) -> Any:
        return self.call("POST", f"/api/arenas/{seat.arena_id}/{verb}", body)
