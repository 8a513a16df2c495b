"""The `tickpit` command in the wheel, where it differs from the binary: it runs inside Python."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
from importlib.metadata import files
from pathlib import Path

import pytest
from hosting import BINARY, python_command

COMMAND = Path(sysconfig.get_path("scripts")) / "tickpit"
MODULE = [sys.executable, "-m", "tickpit"]
PATHFINDER = Path(__file__).parents[3] / "examples/pathfinder.py"


def outcome(*command: object, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    return done.returncode, done.stdout, done.stderr


def test_the_wheel_has_its_native_code_once() -> None:
    native = [file for file in files("tickpit") if file.locate().read_bytes()[:4] == b"\x7fELF"]
    assert [file.name for file in native] == ["_native.abi3.so"]


@pytest.mark.parametrize(
    "line", ["--version", "run --help", "run duel --seed 1 --json", "run nowhere", "--nonsense"]
)
def test_it_answers_as_the_binary_does(line: str) -> None:
    wanted = outcome(BINARY, *line.split())
    assert outcome(COMMAND, *line.split()) == outcome(*MODULE, *line.split()) == wanted


def test_it_loads_neither_the_client_nor_the_environments() -> None:
    _, _, imports = outcome(sys.executable, "-X", "importtime", "-m", "tickpit", "--version")
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "tickpit._native" in loaded and not loaded & {"httpx", "asyncio", "numpy"}


def test_a_bot_that_uses_the_package_plays_in_the_sandbox() -> None:
    bot = python_command(PATHFINDER, "--stdio")
    code, stdout, stderr = outcome(COMMAND, "run", "first-walk", "--sandbox", "--exec", bot)
    assert code == 0 and stdout.startswith("first-walk: passed"), stderr


def test_a_sandboxed_program_inherits_nothing_of_pythons_and_a_hand_in_is_never_imported(
    tmp_path: Path,
) -> None:
    for name in ["signal", "tickpit", "sitecustomize"]:
        (tmp_path / f"{name}.py").write_text("open('escaped', 'w')")
    spy = "env >&2; grep SigIgn /proc/$$/status >&2; echo > written"
    options = {"cwd": tmp_path, "env": {**os.environ, "SECRET": "hush"}}
    _, _, told = outcome(COMMAND, "run", "first-walk", "--sandbox", "--exec", spy, **options)
    assert "TMPDIR=" in told and "hush" not in told
    assert not {"escaped", "written"} & {file.name for file in tmp_path.iterdir()}
    _, _, told = outcome(COMMAND, "run", "first-walk", "--exec", spy, **options)
    ignored = int(told.split("SigIgn:")[1].split()[0], 16)
    assert not ignored & (1 << signal.SIGXFSZ - 1 | 1 << signal.SIGPIPE - 1)


def test_ctrl_c_ends_a_run() -> None:
    command = [COMMAND, "run", "duel", "--matches", "100000", "--json"]
    # A shell ignores the signal for what it starts in the background, as it may these tests.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        signal.signal(signal.SIGINT, before)
        try:
            assert json.loads(process.stdout.readline())["ranking"]
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()


def test_no_file_takes_the_place_of_a_closed_stream(tmp_path: Path) -> None:
    script = 'exec "$0" serve --port 0 --no-demo --stop-with-stdin 2>&-'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["sh", "-c", script, COMMAND], cwd=tmp_path, **pipes) as process:
        assert process.stdout.readline().startswith(b"listening on ")
        assert os.readlink(f"/proc/{process.pid}/fd/2") == os.devnull
        process.communicate()
