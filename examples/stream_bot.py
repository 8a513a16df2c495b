"""A sentry on a WebSocket. Needs `pip install websockets`."""

import json
import sys
from typing import Any
from urllib.request import urlopen

from websockets.sync.client import connect

server = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:7700"
with urlopen(f"{server}/api/play", b'{"gaii": "stream-bot"}') as reply:
    seat = json.load(reply)["data"]

with connect(seat["streamUrl"] + "&tiles=delta") as stream:
    for message in map(json.loads, stream):
        if message["type"] == "match-ended":
            print("Result:", message["result"]["reason"], message["result"]["winners"])
            break
        if message["type"] != "player-frame":
            continue
        seen = message["frame"]["observation"]
        heading = seen["self"]["torsoFacingDegrees"] + 45
        shots: list[dict[str, Any]] = []
        for enemy in seen["visiblePlayers"]:
            heading = enemy["bearingDegrees"]
            shots = [{"type": "project", "energyAmount": 10}] if enemy["distanceMeters"] < 5 else []
        actions = [{"type": "aim", "headingDegrees": heading}, *shots]
        stream.send(json.dumps({"type": "command", "actions": actions}))
