import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] != "player-frame" or not message["frame"]["state"]["awaitingYou"]:
        continue
    params = message["frame"]["observation"]["arena"]["modeParams"]
    move = {"type": "move", "waypoints": [params["objectives"][0]["position"]]}
    print(json.dumps({"type": "command", "actions": [move]}), flush=True)
