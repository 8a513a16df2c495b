"""The batched form."""

import multiprocessing
import os
import sys
import threading

import numpy as np
import pytest
import tickpit
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics


@pytest.mark.parametrize("threads", [1, 2])
def test_the_batch_plays_what_separate_environments_do(threads: int) -> None:
    options = {"bots": {"player-2": "hunter"}, "overrides": {"timeLimitSeconds": 30}}
    envs = tickpit.vector_env("wilds", 3, threads=threads, **options)
    singles = [tickpit.parallel_env("wilds", keep_agents=True, **options) for _ in range(3)]
    envs.reset(seed=7)
    envs.action_space.seed(1)
    for index, env in enumerate(singles):
        env.reset(seed=7 + index)
    resets = downs = 0
    for _ in range(250):
        actions = envs.action_space.sample()
        observations, *numbers, infos = DictInfoToList(envs).step(actions)
        for index, env in enumerate(singles):
            rows = {agent: 3 * index + place for place, agent in enumerate(envs.agents)}
            playing = list(env.agents)
            if playing:
                seen, *expected, told = env.step({it: actions[rows[it]] for it in playing})
            else:
                (seen, told), expected, resets = env.reset(), [{}] * 3, resets + 1
            for agent, row in rows.items():
                assert infos[row].pop("active") == bool(playing)
                assert [it[row] for it in numbers] == [it.get(agent, 0) for it in expected]
                mask = np.concatenate(told[agent].pop("action_mask"))
                assert (infos[row].pop("action_mask") == mask).all()
                assert infos[row] == told[agent]
                batched = {part: values[row] for part, values in observations.items()}
                assert data_equivalence(batched, seen[agent], exact=True)
                downs += not batched["self"][0]
            assert not playing or (envs.state()[index] == env.state()).all()
    assert resets >= 3 and downs


@pytest.mark.parametrize("mode", ["next-step", AutoresetMode.SAME_STEP])
def test_episode_statistics_are_right_for_agents_that_go_down_early(mode: object) -> None:
    envs = RecordEpisodeStatistics(tickpit.vector_env("skirmish", 1, autoreset_mode=mode))
    envs.reset(seed=3)
    envs.action_space.seed(3)
    for _ in range(3):
        steps, info, was_one_down = 0, {}, False
        while "episode" not in info:
            seen, *_, info = envs.step(envs.action_space.sample())
            was_one_down |= "episode" not in info and not seen["self"][:, 0].all()
            steps += info["active"][0]
        result = envs.unwrapped.result(0)
        assert was_one_down and steps == -(-result.ticks // 15)
        assert info["episode"]["l"].tolist() == [steps] * 6
        outcomes = [1 if agent in result.winners else -1 for agent in envs.unwrapped.agents]
        assert info["episode"]["r"].tolist() == outcomes


@pytest.mark.parametrize("observation", ["dict", "flat"])
def test_same_step_autoreset_plays_what_gymnasiums_own_does(observation: str) -> None:
    options = {"observation": observation, "overrides": {"timeLimitSeconds": 5}}
    options["bots"] = {"player-2": "hunter"}
    ours = tickpit.vector_env("duel", 2, autoreset_mode="same-step", **options)
    makers = [lambda: tickpit.gym_env("duel", **options)] * 2
    theirs = SyncVectorEnv(makers, autoreset_mode=AutoresetMode.SAME_STEP)
    assert data_equivalence(ours.reset(seed=5)[0], theirs.reset(seed=5)[0], exact=True)
    ours.action_space.seed(1)
    endings = 0
    for _ in range(50):
        actions = ours.action_space.sample()
        (*got, info), (*expected, told) = ours.step(actions), theirs.step(actions)
        assert data_equivalence(got, expected, exact=True)
        assert ("final_obs" in info) == ("final_obs" in told)
        if "final_obs" in info:
            endings += 1
            assert data_equivalence(list(info["final_obs"]), list(told["final_obs"]), exact=True)
            for key in ("seed", "is_success", "reason"):
                assert info["final_info"][key].tolist() == told["final_info"][key].tolist()
            assert ours.result(1).seed == info["seed"][1]
    assert endings == 2


def step_and_drop(envs: list) -> None:
    assert envs[0].step(envs[0].action_space.sample())[4]["active"].all()
    envs.clear()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="only a fork inherits an environment")
@pytest.mark.parametrize("work", [step_and_drop, list.clear])
def test_a_forked_child_can_use_or_drop_the_threads_of_its_parent(work) -> None:
    envs = [tickpit.vector_env("duel", 8, threads=2)]
    envs[0].reset(seed=1)
    child = multiprocessing.get_context("fork").Process(target=work, args=[envs], daemon=True)
    child.start()
    child.join()
    assert child.exitcode == 0
    step_and_drop(envs)


def test_other_threads_run_during_a_step() -> None:
    envs = tickpit.vector_env("skirmish", 2, steps_per_action=100)
    envs.reset(seed=1)
    actions, may_run, has_run = np.zeros((12, 4), np.int64), threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    interval = sys.getswitchinterval()
    # The interpreter itself now takes the GIL from no thread.
    sys.setswitchinterval(1000)
    try:
        other.start()
        may_run.set()
        assert any(envs.step(actions) and has_run.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
