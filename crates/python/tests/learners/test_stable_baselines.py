"""The usual roads from an arena to Stable-Baselines3, and the examples that take them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import supersuit
import tickpit
from hosting import BINARY, ROOT
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO, SAC
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor, VecNormalize

# Units that act at random spend this within seconds, and the ring then takes them one by one.
BRIEF = {
    "agentStats": {"maxEnergy": 60},
    "ring": {"startSeconds": 0, "endSeconds": 5, "endRadiusMeters": 0, "drainPerSecond": 10},
}
SMALL = {"n_steps": 64, "batch_size": 128, "n_epochs": 1, "device": "cpu"}


@pytest.mark.parametrize("arena", ["skirmish", "wilds"])
def test_supersuits_road_goes_on_through_deaths_and_resets(arena: str) -> None:
    env = tickpit.parallel_env(arena, observation="flat", keep_agents=True, overrides=BRIEF)
    envs = supersuit.pettingzoo_env_to_vec_env_v1(env)
    envs = VecMonitor(supersuit.concat_vec_envs_v1(envs, 2, base_class="stable_baselines3"))
    model = PPO("MlpPolicy", envs, **SMALL).learn(64 * envs.num_envs)
    is_down = model.rollout_buffer.observations[..., 0] == 0
    assert is_down.any() and envs.episode_count >= envs.num_envs
    assert len(model.ep_success_buffer) == envs.episode_count


def test_a_team_arena_needs_no_option_for_supersuit() -> None:
    envs = supersuit.pettingzoo_env_to_vec_env_v1(tickpit.parallel_env("skirmish", overrides=BRIEF))
    envs.reset(seed=1)
    actions = ([envs.action_space.sample() for _ in range(6)] for _ in range(100))
    assert sum(envs.step(np.stack(it))[2].all() for it in actions) >= 2


@pytest.mark.parametrize("observation", ["dict", "flat"])
def test_the_vec_env_plays_what_sb3s_own_does(observation: str) -> None:
    options = {"observation": observation, "overrides": {"timeLimitSeconds": 2, "maxPlayers": 1}}
    ours = tickpit.sb3_env("playground", 2, **options)
    theirs = DummyVecEnv([lambda: tickpit.gym_env("playground", **options)] * 2)
    ours.seed(3)
    theirs.seed(3)
    np.testing.assert_equal(
        ours.reset(), dict(it) if isinstance(it := theirs.reset(), dict) else it
    )
    for _ in range(8):
        actions = np.stack([ours.action_space.sample() for _ in range(2)])
        (*got, infos), (*expected, told) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(got, expected)
        np.testing.assert_equal(ours.env_method("state"), theirs.env_method("state"))
        np.testing.assert_equal(ours.env_method("action_masks"), theirs.env_method("action_masks"))
    assert infos[1]["TimeLimit.truncated"] and infos[1]["seed"] == 4
    np.testing.assert_equal(infos[1], {key: told[1][key] for key in infos[1]})
    assert told[1].keys() - infos[1].keys() == {"action_mask"}


def test_sb3_trains_a_team_with_dicts_masks_or_continuous_actions() -> None:
    check_env(tickpit.gym_env("duel", observation="flat"))
    options = {"overrides": BRIEF, "parts": ["self", "players", "rays"]}
    envs = VecNormalize(VecMonitor(tickpit.sb3_env("skirmish", 2, **options)))
    model = MaskablePPO("MultiInputPolicy", envs, **SMALL, seed=1).learn(768)
    buffer = model.rollout_buffer
    deeds = 37 + buffer.actions.reshape(-1, 4)[:, 3].astype(int)
    masks = buffer.action_masks.reshape(-1, 49)
    assert masks[np.arange(768), deeds].all() and not masks.all()
    options |= {"observation": "flat", "continuous_actions": True}
    envs = VecMonitor(tickpit.sb3_env("skirmish", 1, **options))
    model = SAC("MlpPolicy", envs, buffer_size=200, batch_size=16, device="cpu").learn(150)
    returns, _ = evaluate_policy(model, envs, 6, return_episode_rewards=True)
    assert set(returns) <= {-1, 1} and len(returns) == 6


@pytest.mark.parametrize(("script", "arena"), [("train_duel", "duel"), ("self_play", "skirmish")])
def test_an_example_trains_a_model_that_plays_under_run(tmp_path: Path, script: str, arena: str):
    command = [sys.executable, ROOT / f"examples/{script}.py", "--out", "it.zip"]
    command += ["--rounds", "1", "--steps", "2", "--matches", "2", "--arenas", "2"]
    curve = subprocess.check_output(command, cwd=tmp_path, text=True).splitlines()
    assert curve[0] == "steps,seconds,wins,matches" and curve[-1].endswith(",2")
    assert int(curve[-1].split(",")[0]) > 0
    player = f"{sys.executable} {ROOT / 'examples/ppo.py'} it.zip --stdio"
    command = [BINARY, "run", arena, "--exec", player, "--seed", "1", "--json"]
    result = json.loads(subprocess.check_output(command, cwd=tmp_path))
    (mine,) = (it for it in result["ranking"] if it["playerId"] == "player-1")
    assert "forfeit" not in mine and mine["energy"]["actions"]["move"] > 0
