#!/bin/sh
set -eu
server=${1:-http://127.0.0.1:7700}
# A proxy cannot reach this machine's loopback.
case $server in *//127.* | *//localhost* | *//\[::1\]*) export no_proxy='*' ;; esac
seat=$(curl -fsS "$server/api/play" -d '{"gaii": "curl-bot"}')
field() { printf %s "$seat" | jq -r ".data.$1"; }
auth="Authorization: Bearer $(field token)" frames=$(field frameUrl) actions=$(field actionsUrl)
after='afterTick=-1&lastFrameId=0'
while frame=$(curl -fsS -H "$auth" "$frames?tiles=none&$after" |
    jq -ce '.data.frame | select(.state.phase != "ended")'); do
    after=$(printf %s "$frame" | jq -r '.state | "afterTick=\(.tick)&lastFrameId=\(.frameId)"')
    printf %s "$frame" | jq '.observation | .visiblePlayers[0] as $enemy | {actions: [
        {type: "aim", headingDegrees: ($enemy.bearingDegrees // .self.torsoFacingDegrees + 45)},
        if ($enemy.distanceMeters // 99) < 5 then {type: "project", energyAmount: 10} else empty end
    ]}' | curl -fsS -o /dev/null -H "$auth" -d @- "$actions"
done
curl -fsS "$server/api/arenas/$(field arenaId)" |
    jq -r '.data.result | "Result: \(.reason) \([.ranking[] | [.rank, .gaii]])"'
