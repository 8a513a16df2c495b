"""A match of `llm-duel`, played through the official MCP client."""

import asyncio
import os
import re
import subprocess
from pathlib import Path

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

TICKPIT = os.environ.get("TICKPIT", str(Path(__file__).parents[1] / "target/debug/tickpit"))

# No token is shorter than a byte, so this bounds the tokens too.
MOST_VIEW_BYTES = 1500


async def play(url):
    server = StdioServerParameters(command=TICKPIT, args=["mcp", "--url", url])
    async with stdio_client(server) as streams, ClientSession(*streams) as session:

        async def call(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            assert not result.is_error, result.content[0].text
            return result.content[0].text

        await session.initialize()
        assert len((await session.list_tools()).tools) == 8
        assert "## Actions" in await call("rules")
        assert "a turn of 2 s" in await call("join", gaii="model")
        views = [await call("observe"), await call("travel", x=8, y=4)]
        while "The match is over" not in views[-1]:
            enemy = re.search(r"^A enemy .* off at heading ([\d.]+)", views[-1], re.MULTILINE)
            actions = [{"type": "aim", "headingDegrees": float(enemy[1]) if enemy else 0}]
            actions += [{"type": "project", "energyAmount": 10}] if enemy else []
            views.append(await call("act", actions=actions))
        assert '"camera"' in await call("feel")
        await call("leave")
        return views


def test_a_match_is_played_to_its_result(tmp_path):
    command = [TICKPIT, "serve", "--port", "0", "--no-demo", "--stop-with-stdin"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        views = asyncio.run(play(server.stdout.readline().split()[-1]))
    assert "Route: " in views[1]
    assert re.search("The match is over: .* won ", views[-1])
    assert max(len(view.encode()) for view in views) < MOST_VIEW_BYTES
