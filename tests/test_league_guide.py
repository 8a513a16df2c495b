"""The commands of docs/league.md, run behind the shipped nginx settings."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

from test_proxy import ROOT, SHORT_DUEL, TICKPIT, certificates, eventually, is_listening, site

__all__ = ["certificates", "site"]

GUIDE = (ROOT / "docs/league.md").read_text()
BOT = """
import json, sys
for line in sys.stdin:
    if json.loads(line).get("frame", {}).get("state", {}).get("awaitingYou"):
        print(json.dumps({"actions": [{"type": "wait"}]}), flush=True)
"""


def test_the_guide_takes_a_class_from_nothing_to_a_frozen_table_over_https(site):
    guide = GUIDE.replace("https://example.com/arena", site.url).replace("2027-", "2999-")
    https, serve, create, keys, play, close, next_season = re.findall(
        r"```sh\n(.*?)```", guide, re.S
    )
    folder, env = site.folder, site.environment(is_trusted=True)
    paths = [Path(TICKPIT).parent, Path(sys.executable).parent, env["PATH"]]
    env |= {"PATH": os.pathsep.join(map(str, paths)), "TICKPIT_PORT": str(site.upstream)}

    def start(script):
        process = subprocess.Popen(["bash", "-ec", script], cwd=folder, env=env, process_group=0)
        site.stack.callback(process.wait)
        site.stack.callback(
            lambda: process.poll() is None and os.killpg(process.pid, signal.SIGKILL)
        )
        return process

    def as_organiser(script):
        script = f"{create.splitlines()[0]}\n{script}"
        return subprocess.check_output(["bash", "-ec", script], cwd=folder, env=env, text=True)

    def league(path=""):
        return json.loads(site.fetch(f"/arena/api/leagues/cs101{path}")[1])["data"]

    # A certificate from a public authority takes a public name, so this step has a stand-in.
    assert "deploy/nginx.conf" in https and "/etc/ssl/tickpit" in https
    site.start_nginx()
    (folder / "arenas").mkdir()
    (folder / "arenas/duel.json").write_text(json.dumps(SHORT_DUEL))
    start(serve)
    eventually(lambda: is_listening(site.upstream))
    assert f"```text\n{as_organiser(create)}```" in guide

    (folder / "class.csv").write_text(re.findall(r"```csv\n(.*?)```", guide, re.S)[0])
    (folder / "bot.py").write_text(BOT)
    as_organiser(keys)
    students = list(csv.DictReader((folder / "keys.csv").read_text().splitlines()))
    bots = [start(play.replace("YOUR_KEY", student["key"])) for student in students]
    eventually(lambda: "fox" in json.dumps(league("/players/owl")["headToHead"]))

    as_organiser(close)
    rows = list(csv.DictReader((folder / "standings.csv").read_text().splitlines()))
    assert {"owl", "fox"} <= {row["name"] for row in rows}
    assert {row["forfeits"] for row in rows} == {"0"} and league("/standings")["frozen"]
    assert sorted(league("/bracket")["finalists"]) == ["fox", "owl"]
    as_organiser("tickpit league close cs101 --finalists 0")
    assert [bot.wait(20) for bot in bots] == [0, 0]

    assert "Season 2 is open" in as_organiser(next_season)
    assert "against idle (challenge)" in as_organiser(students[0]["command"])
    assert all(student["key"] not in site.logs() for student in students)
