"""A sentry on a WebSocket. Needs `pip install websockets`."""

import json
import os
import sys
from typing import Any
from urllib.request import urlopen

from websockets.sync.client import connect


def think(seen: Any, hits: list[Any]) -> list[Any]:
    heading = hits[-1]["fromBearingDegrees"] if hits else seen["self"]["torsoFacingDegrees"] + 45
    shots = []
    for enemy in seen["visiblePlayers"]:
        heading = enemy["bearingDegrees"]
        shots = [{"type": "project", "energyAmount": 10}] if enemy["distanceMeters"] < 5 else []
    return [{"type": "aim", "headingDegrees": heading}, *shots]


server = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:7700"
if server.partition("//")[2].startswith(("127.", "localhost", "[::1]")):
    os.environ["no_proxy"] = "*"  # A proxy cannot reach this machine's loopback.
with urlopen(f"{server}/api/play", b'{"gaii": "stream-bot"}') as reply:
    seat = json.load(reply)["data"]

# On a large map, a frame can be over the library's default limit of 1 MiB.
with connect(seat["streamUrl"] + "&tiles=delta", max_size=None) as stream:
    newest: Any = None
    hits: list[Any] = []
    while True:
        try:
            message = json.loads(stream.recv(timeout=0 if newest else None))
        except TimeoutError:  # All that has come is read, so `newest` is current.
            stream.send(json.dumps({"type": "command", "actions": think(newest, hits)}))
            newest, hits = None, []
            continue
        if message["type"] == "player-frame":
            newest = message["frame"]["observation"]
            hits += newest["incomingHits"]  # Mail is in one frame only, so keep it from each.
        elif message["type"] == "match-ended":
            print("Result:", message["result"]["reason"], message["result"]["winners"])
            break
