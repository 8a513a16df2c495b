"""The Inspect tasks, with scripted models that read only what a real one would."""

import json
import re
import subprocess
from pathlib import Path

import inspect_ai
import pytest
from hosting import BINARY, ROOT
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput, ModelUsage, get_model

PLACE = r"at \(([\d.]+), ([\d.]+)\)"
WAIT = "act", {"actions": [{"type": "wait"}], "maxTurns": 100}


def scripted(decide):
    """`decide` takes the texts that the model has read, and gives a tool call or some words."""

    def reply(messages, tools, *_):
        assert [tool.name for tool in tools] == ["rules", "observe", "act", "travel"]
        said = [it for it in messages if it.role in ("user", "tool")]
        call = decide([it.error.message if getattr(it, "error", None) else it.text for it in said])
        if isinstance(call, str):
            output = ModelOutput.from_content("scripted", call)
        elif isinstance(call, tuple):
            output = ModelOutput.for_tool_call("scripted", *call)
        else:
            output = call
        # Left to itself, the mock would download a tokenizer to count these.
        output.usage = ModelUsage(input_tokens=10, output_tokens=1, total_tokens=11)
        return output

    return get_model("mockllm/scripted", custom_outputs=reply, memoize=False)


def travel(x, y):
    # As text, the way that some models send numbers.
    return "travel", {"x": str(x), "y": str(y), "maxTurns": "50"}


def act(*actions):
    return "act", {"actions": json.dumps(actions)}


def good(views):
    """It goes where it is told, and shoots what it sees."""
    view, history = views[-1], "\n".join(views)
    if enemy := re.search(r"^A enemy .* off at heading ([\d.]+)", view, re.M):
        aim = {"type": "aim", "headingDegrees": enemy[1]}
        return act(aim, {"type": "project", "energyAmount": 15})
    if "signal the right words" in view.lower():
        return act({"type": "signal", "message": re.findall(r'scenario: "(.*?)"', history)[-1]})
    if 'class "lookout".' in view:
        name = re.search(r"Reach the zone (\S+)\.", view)[1]
        if found := re.findall(rf"zone {name} {PLACE}", history):
            position = dict(zip("xy", found[-1], strict=True))
            return act({"type": "signal", "message": name, "position": position})
        torso = int(re.search(r"torso (\d+)", view)[1])
        return act({"type": "aim", "headingDegrees": torso + 170})
    told = re.findall(rf"^Z .* {PLACE}", view, re.M) or re.findall(
        rf"^Signals.* {PLACE}", history, re.M
    )
    if told := told or re.findall(r"^Ring: centre \(([\d.]+), ([\d.]+)\)", view, re.M):
        return (
            WAIT if "you have arrived" in view and "stay up" in view.lower() else travel(*told[-1])
        )
    return act({"type": "wait"})


def run(task: str, decide, folder: Path, arguments: dict, **options):
    arguments = {**arguments, "replay_dir": str(folder / "replays")}
    (log,) = inspect_ai.eval(
        task, scripted(decide), task_args=arguments, log_dir=str(folder), display="none", **options
    )
    assert log.status == "success", log.error and log.error.traceback
    metrics = {name: it.value for name, it in log.results.scores[0].metrics.items()}
    return metrics, read_eval_log(log.location, resolve_attachments=True).samples


def replay_of(sample) -> dict:
    file = sample.scores["outcome"].metadata["replay"]
    subprocess.run([BINARY, "replay", "verify", file], check=True, capture_output=True)
    return json.loads(subprocess.check_output([BINARY, "replay", "info", file, "--json"]))


def test_a_good_model_scores_high_with_a_row_for_each_tier(tmp_path: Path) -> None:
    arenas = ["first-walk", "labyrinth", "mind-the-gap", "closing-in", "rendezvous", "guide-dog"]
    metrics, samples = run("tickpit/scenarios", good, tmp_path, {"arenas": arenas, "seeds": "1-3"})
    failed = {
        it.id: it.scores["outcome"].explanation
        for it in samples
        if it.scores["outcome"].value != "C"
    }
    assert metrics["accuracy"] >= 0.9, failed
    assert {"stderr", "tier_1", "tier_2", "tier_3", "tier_3_stderr"} <= metrics.keys()
    assert len(samples) == 18
    for sample in samples:
        replay = replay_of(sample)
        assert replay["seed"] == sample.metadata["seed"]
        assert replay["result"]["reason"] == sample.scores["outcome"].answer
        calls = [it for it in sample.events if it.event == "model"]
        assert sample.model_usage["mockllm/scripted"].total_tokens == 11 * len(calls) > 0
        assert "The match is over" in sample.messages[-1].text or "guide-dog" in sample.id


@pytest.mark.parametrize(
    "decide", [lambda _: WAIT, lambda _: "Let me think."], ids=["waits", "talks"]
)
def test_an_idle_model_scores_nothing_in_the_whole_suite(tmp_path: Path, decide) -> None:
    metrics, samples = run("tickpit/scenarios", decide, tmp_path, {"seeds": 1})
    assert set(metrics.values()) == {0} and len(samples) == 22
    assert {it.scores["outcome"].answer for it in samples} == {"scenario-failed"}


def test_duels_are_scored_by_opponent_from_both_seats(tmp_path: Path) -> None:
    arguments = {"opponents": "idle,veteran", "seeds": [1, 2]}
    metrics, samples = run("tickpit/duels", good, tmp_path, arguments)
    assert (metrics["idle"], metrics["veteran"], metrics["accuracy"]) == (1, 0, 0.5)
    assert metrics["stderr"] == pytest.approx(12**-0.5)
    winners = {it.id: replay_of(it)["result"]["winners"] for it in samples}
    assert (winners["idle-1"], winners["idle-2"]) == (["player-2"], ["player-1"])


@pytest.mark.parametrize(("action", "value"), [("wait", "C"), ("withdraw", "I")])
def test_a_model_that_is_down_shares_its_teams_win_unless_it_left(tmp_path: Path, action, value):
    """The model's unit burns at once, and its teammate outlasts the other side."""
    places = zip((1, 3, 5, 7), ("red", "blue") * 2, (4, 60, 100, 60), strict=True)
    arena = {"map": {"rows": ["#########", "#!#!#.#!#", "#########"]}, "teams": ["red", "blue"]}
    arena["spawns"] = [{"x": x, "y": 1, "team": team, "energy": it} for x, team, it in places]
    (file := tmp_path / "cells.json").write_text(json.dumps(arena))
    arguments = {"arena": str(file), "opponents": "idle", "seeds": 0}
    _, (sample,) = run("tickpit/duels", lambda _: act({"type": action}), tmp_path, arguments)
    assert sample.scores["outcome"].value == value
    assert "player-3" in replay_of(sample)["result"]["winners"]


def test_the_model_is_shown_the_tools_that_mcp_shows(tmp_path: Path) -> None:
    calls = iter([("rules", {}), ("travel", {"x": "east", "y": 1}), WAIT, WAIT])
    _, (sample,) = run(
        "tickpit/scenarios", lambda _: next(calls), tmp_path, {"arenas": "first-walk", "seeds": 1}
    )
    rules, refusal, *_ = (it for it in sample.messages if it.role == "tool")
    assert rules.text == (ROOT / "docs/rules.md").read_text()
    assert refusal.error.message.endswith("Nothing was sent. Fix the arguments and call again.")
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "a", "version": "1"},
    }
    asked = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
    ]
    asked += [{"id": 2, "method": "tools/list"}]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **it}) + "\n" for it in asked)
    answers = subprocess.check_output([BINARY, "mcp"], input=lines, text=True).splitlines()
    listed = {it["name"]: it for it in json.loads(answers[1])["result"]["tools"]}
    shown = next(it for it in sample.events if it.event == "model").tools
    for tool in shown:
        assert tool.description == listed[tool.name]["description"]
        schema = tool.parameters.model_dump(exclude_none=True)
        assert schema["properties"] == listed[tool.name]["inputSchema"]["properties"]


def test_a_sample_that_hits_a_limit_fails_and_keeps_its_replay(tmp_path: Path) -> None:
    arguments = {"arenas": "labyrinth,two-keys", "seeds": 1}
    metrics, samples = run(
        "tickpit/scenarios", lambda _: act({"type": "wait"}), tmp_path, arguments, token_limit=60
    )
    assert metrics["accuracy"] == 0
    for sample in samples:
        assert sample.limit.type == "token" and sample.scores["outcome"].answer == "unfinished"
        assert replay_of(sample)["result"]["reason"] == "aborted"


def test_a_full_context_loses_its_oldest_turns_and_the_match_goes_on(tmp_path: Path) -> None:
    def forgetful(views):
        assert "Top speed is" in views[1]
        if len(views) > 8:
            return ModelOutput.from_content("scripted", "", stop_reason="model_length")
        return act({"type": "wait"})

    _, (sample,) = run(
        "tickpit/scenarios", forgetful, tmp_path, {"arenas": "first-walk", "seeds": 1}
    )
    assert "lost after 20.0 s" in sample.scores["outcome"].explanation
    assert sum(it.role == "tool" for it in sample.messages) == 20


@pytest.mark.parametrize(
    ("task", "arguments", "message"),
    [
        ("scenarios", {"tiers": 4}, "no tier 4"),
        ("scenarios", {"arenas": "duel"}, "play it with tickpit/duels"),
        ("scenarios", {"arenas": "tugbot"}, "did you mean `tugboat`"),
        ("scenarios", {"seeds": "5-1"}, "rising ranges"),
        ("scenarios", {"seeds": "1-3,2"}, "2 twice"),
        ("scenarios", {"seeds": "0-9999999999"}, "over 100,000 samples"),
        ("scenarios", {"turn_seconds": 0.33}, "try 0.35"),
        ("duels", {"turn_seconds": 0}, "give 0.05 to 5"),
        ("duels", {"opponents": "huntr"}, "did you mean `hunter`"),
        ("duels", {"arena": "tugboat"}, "play it with tickpit/scenarios"),
    ],
)
def test_a_bad_argument_is_named_before_any_model_is_called(task, arguments, message) -> None:
    from tickpit import evals

    with pytest.raises(ValueError, match=message):
        getattr(evals, task)(**arguments)
