"""The examples that need no package of ours, and bots like them."""

import asyncio
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tickpit
import websockets.asyncio.client
import websockets.sync.client
from hosting import ROOT, Server
from relay import Relay

MIB = 1 << 20
THINKING_SECONDS = 0.1
# The defaults, but for two that have no effect on reading.
OPTIONS = {"proxy": None, "close_timeout": 0}
WATCHED_SECONDS = float(os.environ.get("WATCHED_SECONDS", 12))


def serve_duel(folder: Path, **arena: object) -> Server:
    """A server whose quick duel is this arena."""
    (folder / "arenas").mkdir()
    (folder / "arenas/duel.json").write_text(json.dumps({"maxPlayers": 2, **arena}))
    return Server(folder / "data", "--arenas", folder / "arenas")


def run_example(name: str, server: Server) -> str:
    runner = "sh" if name.endswith(".sh") else sys.executable
    command = [runner, ROOT / "examples" / name, server.url]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.parametrize("name", ["first_bot.py", "first_bot.sh", "stream_bot.py"])
def test_an_example_reaches_loopback_with_a_proxy_set(
    name: str, proxy: Relay, tmp_path: Path
) -> None:
    server = serve_duel(tmp_path, timeLimitSeconds=1, map={"generate": {}})
    try:
        assert "Result: time-limit" in run_example(name, server)
    finally:
        server.kill()
    assert proxy.requests == []


def test_the_stream_example_plays_the_largest_map(tmp_path: Path) -> None:
    server = serve_duel(
        tmp_path,
        timeLimitSeconds=2,
        map={"rows": ["#" * 512, *["#" + "." * 510 + "#"] * 510, "#" * 512]},
        spawns=[{"x": 256, "y": 256}, {"x": 1, "y": 1}],
        agentStats={"maxSightRangeMeters": 200},
    )
    try:
        url = tickpit.join("probe", server.url).stream_url + "&tiles=delta"
        with websockets.sync.client.connect(url, max_size=None, proxy=None) as stream:
            assert len(stream.recv()) > MIB
        assert "Result: time-limit" in run_example("stream_bot.py", server)
    finally:
        server.kill()


class Ages:
    """How old each frame of a real-time match is when a bot takes it up, by the server's clock."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.seat = server.seat("duel", clock="realtime", fillWithBots="idle")
        self.seconds: list[float] = []
        self.live_seconds = 0.0

    def note(self, text: str | bytes) -> bool:
        """False once the match has been watched for long enough."""
        if frame := json.loads(text).get("frame"):
            summary = self.server.call("GET", f"/api/arenas/{self.seat.arena_id}")
            self.live_seconds = summary["state"]["timeSeconds"]
            self.seconds.append(self.live_seconds - frame["state"]["timeSeconds"])
        return self.live_seconds < WATCHED_SECONDS


def think_blocking(ages: Ages) -> None:
    with websockets.sync.client.connect(ages.seat.stream_url, **OPTIONS) as stream:
        while ages.note(stream.recv()):
            time.sleep(THINKING_SECONDS)


async def think_in_asyncio(ages: Ages) -> None:
    async with websockets.asyncio.client.connect(ages.seat.stream_url, **OPTIONS) as stream:
        while ages.note(await stream.recv()):
            await asyncio.sleep(THINKING_SECONDS)


def test_a_slow_bot_that_reads_every_frame_stays_near_the_live_tick(server: Server) -> None:
    blocking, in_asyncio = Ages(server), Ages(server)

    async def both() -> None:
        await asyncio.gather(
            asyncio.to_thread(think_blocking, blocking), think_in_asyncio(in_asyncio)
        )

    asyncio.run(both())
    worst = max(blocking.seconds), max(in_asyncio.seconds)
    print(f"the oldest frame: {worst[0]:.2f} s blocking, {worst[1]:.2f} s in asyncio")
    assert max(worst) < 3
