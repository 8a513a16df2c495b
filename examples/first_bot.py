import json
import sys
from typing import Any
from urllib.request import Request, urlopen


def call(url: str, body: Any = None, token: str = "") -> Any:
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(url, data, {"Authorization": f"Bearer {token}"})) as reply:
        return json.load(reply)["data"]


server = sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:7700"
seat = call(f"{server}/api/play", {"gaii": "first-bot"})
print("Watch at", seat["watchUrl"])
tick, heading = -1, 45
while True:
    frame = call(f"{seat['frameUrl']}?afterTick={tick}", token=seat["token"])["frame"]
    if frame["state"]["phase"] == "ended":
        break
    tick, seen = frame["state"]["tick"], frame["observation"]
    heading += 100 if seen["capabilities"]["movement"]["blocked"] else 0
    actions = [{"type": "move", "headingDegrees": heading, "speedMetersPerSecond": 2.5}]
    enemy = next(iter(seen["visiblePlayers"]), None)
    actions.append({"type": "aim", "headingDegrees": enemy["bearingDegrees"] if enemy else heading})
    if enemy and enemy["distanceMeters"] < 5:
        actions.append({"type": "project", "energyAmount": 10})
    call(seat["actionsUrl"], {"actions": actions}, seat["token"])
result = call(f"{server}/api/arenas/{seat['arenaId']}")["result"]
print("Result:", result["reason"], [(each["rank"], each["gaii"]) for each in result["ranking"]])
