"""A newcomer's first steps with a built `tickpit`, on any system.

TICKPIT names the command. `deploy/release.sh` runs this on the wheel's and on the archive's.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

ROOT = Path(__file__).parents[1]
TICKPIT = Path(os.environ.get("TICKPIT", ROOT / "target/debug/tickpit")).absolute()
SERVE = ["serve", "--port", "0", "--no-demo", "--stop-with-stdin"]


@pytest.fixture(autouse=True)
def in_a_folder_with_a_space(tmp_path, monkeypatch):
    (tmp_path / "my work").mkdir()
    monkeypatch.chdir(tmp_path / "my work")


def tickpit(*arguments, code=0):
    done = subprocess.run([TICKPIT, *arguments], capture_output=True, encoding="utf-8", input="")
    assert done.returncode == code, done.stdout + done.stderr
    return done.stderr if code else done.stdout


@contextmanager
def server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([TICKPIT, *SERVE], **pipes) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.communicate()
    assert process.returncode == 0


def call(url, body=None, token=""):
    headers = {"Authorization": f"Bearer {token}", "Accept": "text/html"}
    request = Request(url, body and json.dumps(body).encode(), headers)
    with build_opener(ProxyHandler({})).open(request) as reply:
        return reply.read()


def starter_command():
    tickpit("new", "bot", "my bot")
    return f'"{sys.executable}" "my bot/bot.py"'


def test_matches_that_were_recorded_on_x86_64_linux_play_the_same():
    replays = sorted(ROOT.glob("tests/fixtures/rules-*/*.replay"))
    assert tickpit("replay", "verify", *replays).count(": verified ") == len(replays) > 8


def test_a_server_has_the_viewer_locks_its_folder_and_resumes_a_match():
    with server() as url:
        [script] = re.findall(r'<script[^>]* src="\.?/?([^"]+)"', call(url).decode())
        assert len(call(f"{url}/{script}")) > 10_000
        assert "another" in tickpit(*SERVE, code=1)
        seat = json.loads(call(f"{url}/api/play", {"gaii": "owl", "lockstep": True}))["data"]
    with server() as url:
        path = seat["frameUrl"].split("/", 3)[3]
        frame = json.loads(call(f"{url}/{path}", token=seat["token"]))["data"]["frame"]
        assert frame["observation"]["self"]["gaii"] == "owl"
        tickpit("backup", "--to", "backup")
    assert Path("backup/tickpit.db").is_file()


def test_the_starter_bot_plays_from_a_command_with_quotes():
    flags = ["--bot", "idle", "--seed", "1", "--replay", "duel.replay", "--min-pass-rate", "1"]
    tickpit("run", "duel", "--exec", starter_command(), *flags)
    assert json.loads(tickpit("feel", "duel.replay", "--frame", "60"))["animators"]


def test_a_tournament_goes_on_after_a_line_that_was_cut_short():
    command = starter_command().replace('"', '""')
    Path("class.csv").write_text(f'name,player\nowl,"{command}"\nlazy,bot:idle\n', "utf-8")
    # Only Linux has a sandbox, and a build machine's kernel may lack what it needs.
    play = ["tournament", "duel", "--entrants", "class.csv", "--out", "out", "--no-sandbox"]
    tickpit(*play, "--seed", "1", "--rounds", "1")
    results = Path("out/results.jsonl")
    results.write_bytes(results.read_bytes()[:-10])
    tickpit(*play, "--seed", "1", "--rounds", "2")
    assert len([json.loads(line) for line in results.read_bytes().splitlines()]) == 4
    assert "owl" in Path("out/standings.csv").read_text("utf-8").splitlines()[1]


def test_a_load_test_starts_a_server_of_its_own():
    # Whether a busy machine is quick enough for the verdict is not asked.
    flags = ["--players", "8", "--duration", "1", "--ramp", "0", "--json"]
    report = json.loads(
        subprocess.run([TICKPIT, "loadtest", *flags], stdout=subprocess.PIPE).stdout
    )
    assert (report["playersDriven"], report["violations"]) == (8, 0)
