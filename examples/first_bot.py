import json
import os
import sys
from typing import Any
from urllib.request import Request, urlopen


def call(url: str, body: Any = None, token: str = "") -> Any:
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(url, data, {"Authorization": f"Bearer {token}"})) as reply:
        return json.load(reply)["data"]


server = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:7700"
if server.partition("//")[2].startswith(("127.", "localhost", "[::1]")):
    os.environ["no_proxy"] = "*"  # A proxy cannot reach this machine's loopback.
seat = call(f"{server}/api/play", {"gaii": "first-bot"})
print("Watch at", seat["watchUrl"])
tick, frame_id, heading = -1, 0, 45
while True:
    url = f"{seat['frameUrl']}?afterTick={tick}&lastFrameId={frame_id}"
    frame = call(url, token=seat["token"])["frame"]
    if frame["state"]["phase"] == "ended":
        break
    tick, frame_id, seen = frame["state"]["tick"], frame["state"]["frameId"], frame["observation"]
    heading += 100 if seen["capabilities"]["movement"]["blocked"] else 0
    actions = [{"type": "move", "headingDegrees": heading, "speedMetersPerSecond": 2.5}]
    enemy = next(iter(seen["visiblePlayers"]), None)
    actions.append({"type": "aim", "headingDegrees": enemy["bearingDegrees"] if enemy else heading})
    if enemy and enemy["distanceMeters"] < 5:
        actions.append({"type": "project", "energyAmount": 10})
    call(seat["actionsUrl"], {"actions": actions}, seat["token"])
result = call(f"{server}/api/arenas/{seat['arenaId']}")["result"]
print("Result:", result["reason"], [(each["rank"], each["gaii"]) for each in result["ranking"]])
