"""Copies of an environment, and its saved states."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tickpit
from gymnasium.utils.env_checker import data_equivalence
from hosting import ROOT, run

SIZES = [17, 2, 18, 12]
FORMS = {
    "gym": tickpit.gym_env,
    "parallel": tickpit.parallel_env,
    "vector": lambda arena, **options: tickpit.vector_env(arena, 2, threads=2, **options),
}


def play(env, steps: int, seed: int) -> list:
    """What each step gives, through resets. The actions come from the seed alone."""
    random, given = np.random.default_rng(seed), []
    for _ in range(steps):
        if isinstance(env, tickpit.envs.ParallelArena):
            if not env.agents:
                given.append(env.reset())
            given.append(env.step({it: random.integers(SIZES) for it in env.agents}))
        else:
            given.append(env.step(random.integers(SIZES, size=env.action_space.shape)))
            if isinstance(env, tickpit.envs.GymArena) and any(given[-1][2:4]):
                given.append(env.reset())
        given.append(env.state())
    return given


def assert_same(one: list, other: list) -> None:
    assert all(plain(mine) == plain(theirs) for mine, theirs in zip(one, other, strict=True))


def plain(value):
    """What compares equal only if every bit is."""
    if isinstance(value, np.ndarray):
        return value.tolist() if value.dtype == object else value.tobytes()
    if isinstance(value, dict):
        return {key: plain(it) for key, it in value.items()}
    return [plain(it) for it in value] if isinstance(value, tuple) else value


def through_pickle(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("arena", ["skirmish", "scrapyard", "target-practice"])
def test_a_copy_goes_on_bit_for_bit(arena: str, form: str, duplicate) -> None:
    bots = {} if arena == "target-practice" else {"player-2": "veteran"}
    options = {"bots": bots, "parts": "all", "overrides": {"timeLimitSeconds": 15}}
    env = FORMS[form](arena, **options, seeds=range(9))
    assert_same([duplicate(env).reset(seed=4)], [env.reset(seed=4)])
    play(env, 25, seed=1)
    twin = duplicate(env)
    assert_same(play(env, 50, seed=2), play(twin, 50, seed=2))


@pytest.mark.parametrize("form", FORMS)
def test_a_state_can_be_gone_back_to_again_and_again(form: str) -> None:
    options = {"bots": {"player-2": "hunter", "player-3": lambda seen: [0, 0, 17, 1]}}
    env = FORMS[form]("wilds", **options, parts="all")
    env.reset(seed=2)
    *_, (observation, *_), _ = play(env, 30, seed=1)
    state, first = env.get_state(), play(env, 150, seed=2)
    other = FORMS[form]("wilds", **options, parts="all")
    for each, saved in [(env, state), (env, state), (other, through_pickle(state))]:
        assert data_equivalence(each.set_state(saved)[0], observation, exact=True)
        assert_same(play(each, 150, seed=2), first)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, through_pickle])
def test_a_copy_keeps_the_result_of_a_match_that_has_just_been_reset(duplicate) -> None:
    brief = {"timeLimitSeconds": 0.25}
    envs = tickpit.vector_env("duel", 1, autoreset_mode="same-step", overrides=brief)
    envs.reset(seed=5)
    envs.step([[1, 0, 0, 0]] * 2)
    assert duplicate(envs).result(0) == envs.result(0) and envs.result(0).seed == 5


def test_a_state_keeps_which_agents_are_done() -> None:
    env = tickpit.parallel_env("wilds", bots={"player-2": "hunter"})
    env.reset(seed=1)
    start = env.get_state()
    while len(env.agents) == 3:
        env.step(dict.fromkeys(env.agents, [0, 0, 0, 0]))
    left, later = env.agents, env.get_state()
    assert len(env.set_state(start)[0]) == 3
    assert list(env.set_state(later)[0]) == left == through_pickle(env).agents


@pytest.mark.parametrize(
    "options",
    [{"steps_per_action": 4}, {"bots": {"player-2": "idle"}}, {"overrides": {"combat": False}}],
)
def test_another_environments_state_is_refused_and_changes_nothing(options: dict) -> None:
    env, other = tickpit.gym_env("duel"), tickpit.gym_env("duel", **options)
    with pytest.raises(RuntimeError, match=r"call reset\(\) first"):
        env.get_state()
    env.reset(seed=1)
    other.reset(seed=2)
    before = env.state()
    with pytest.raises(ValueError, match="of another environment"):
        env.set_state(other.get_state())
    assert (env.state() == before).all()


def test_a_pickle_needs_no_arena_file_and_records_on_in_another_process(tmp_path: Path) -> None:
    file, replay = tmp_path / "mine.toml", tmp_path / "whole.replay"
    file.write_bytes((ROOT / "arenas/duel.toml").read_bytes())
    env = tickpit.gym_env(file, record=True)
    env.reset(seed=3)
    play(env, 10, seed=1)
    file.unlink()
    finish = "while not env.step([0, 0, 17, 2])[2]: pass"
    code = f"import pickle, sys\nenv = pickle.load(sys.stdin.buffer)\n{finish}\n"
    code += "env.save_replay(sys.argv[1])"
    subprocess.run([sys.executable, "-c", code, replay], input=pickle.dumps(env), check=True)
    exec(finish)
    run("replay", "verify", replay)
    assert env.result().state_hash in run("replay", "info", replay, "--json")
