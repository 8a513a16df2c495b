"""The code in docs/python.md, docs/training.md and docs/learners.md, run as it is written."""

import os
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from hosting import BINARY, ROOT, Server
from tickpit.envs import ALL_COLUMNS, DEEDS, Options, Rewards, action_space, observation_space

PAGES = [(ROOT / f"docs/{page}.md").read_text() for page in ("python", "training", "learners")]
TRAINING = PAGES[1]
PATHFINDER = (ROOT / "examples/pathfinder.py").read_text()
BLOCKS = re.findall(r"```python\n(.*?)```", "".join(PAGES), re.DOTALL)
# The PPO examples take minutes. `learners/` runs them for a few steps.
COMMAND = r"^(?:python|tickpit) (?!.*\.zip).*examples/.*$"
COMMANDS = re.findall(COMMAND, "".join(PAGES), re.MULTILINE)

# For each example, words that only it has, and what it must print.
OUTPUTS = {
    "RefusedError": r"^invalid-request .*energyAmount(?s:.*)down_reason='withdrew'",
    "AsyncBot": r"^scenario-passed$",
    "save_replay": r"\A\Z",
    "vector_env": r"^\(32, 11, 11, 9\) -?\d",
    "get_state": r"^best heading: \d+$",
    "VecMonitor": r"^768 steps$",
    "supersuit": r"^\(8, \d+\)$",
    "PolicyBot": r"^scenario-passed$",
    "pathfinder.py --url": r"^Result: scenario-passed",
    "pathfinder.py --stdio": r"passed",
    "train.py": r"^random: passes \d of.*\ntrained: passes (19\d|200) .*\nserved: scenario-passed$",
}


def test_every_example_prints_what_it_should(server: Server, tmp_path: Path) -> None:
    """They run side by side, since several play in real time."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), str(BINARY.parent), os.defpath])
    examples = [(sys.executable, block) for block in BLOCKS if block != PATHFINDER]
    running = {}
    for runner, code in examples + [("sh", command) for command in COMMANDS]:
        (key,) = (key for key in OUTPUTS if key in code)
        running[key] = subprocess.Popen(
            [runner, "-c", code.replace("http://127.0.0.1:7700", server.url)],
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            stdout=subprocess.PIPE,
            text=True,
        )
    outputs = {key: process.communicate()[0] for key, process in running.items()}
    for key, expected in OUTPUTS.items():
        assert running[key].returncode == 0, key
        assert re.search(expected, outputs[key], re.MULTILINE), outputs[key]
    assert (tmp_path / "episode.replay").exists()


def test_the_bot_shown_is_the_example() -> None:
    assert PATHFINDER in BLOCKS


@pytest.mark.parametrize("part", ALL_COLUMNS)
def test_each_part_of_an_observation_is_as_documented(part: str) -> None:
    shape = ", ".join(map(str, observation_space(parts="all")[part].shape))
    assert f"| `{part}` | {shape} | `{'` `'.join(ALL_COLUMNS[part])}` |" in TRAINING


def test_the_action_is_as_documented() -> None:
    assert f"MultiDiscrete({action_space().nvec.tolist()})" in TRAINING
    assert f"`{'` `'.join(DEEDS)}` |" in TRAINING


def test_each_option_and_reward_is_documented() -> None:
    assert all(f"`{option}`" in TRAINING for option in Options.__annotations__)
    for term, weight in asdict(Rewards()).items():
        assert f"| `{term}` | {weight:g} |" in TRAINING
