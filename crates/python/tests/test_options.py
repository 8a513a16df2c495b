"""The options that shape what a policy sees, does and plays against."""

import json
import tomllib

import numpy as np
import pytest
import tickpit
from gymnasium.spaces import flatten
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import SyncVectorEnv
from hosting import ROOT, run
from tickpit.envs import ALL_COLUMNS, DEEDS

STAND = [0, 0, 0, 0]

HALL = {
    "mode": "sandbox",
    "map": {"rows": ["#" * 12, "#..........#", "#.......!..#", "#..........#", "#" * 12]},
    "teams": ["red", "blue"],
    "spawns": [
        {"x": 2, "y": 2, "team": "red", "facingDegrees": 0},
        {"x": 10, "y": 1, "team": "blue", "facingDegrees": 0},
        {"x": 2, "y": 1, "team": "red", "facingDegrees": 0},
    ],
}


def test_by_default_the_spaces_are_those_of_the_first_release() -> None:
    env = tickpit.gym_env("duel")
    assert [(name, part.shape) for name, part in env.observation_space.items()] == [
        ("self", (29,)),
        ("players", (8, 14)),
        ("objects", (8, 15)),
        ("shots", (8, 9)),
        ("zones", (8, 16)),
        ("tiles", (11, 11, 9)),
    ]
    assert env.action_space.nvec.tolist() == [17, 2, 18, 12]


@pytest.mark.parametrize("parts", [None, ["rays", "self"]])
def test_a_flat_observation_is_its_parts_end_to_end(parts: list[str] | None) -> None:
    flat = tickpit.gym_env("skirmish", observation="flat", parts=parts)
    parted = tickpit.gym_env("skirmish", parts=parts or "all")
    assert list(parted.observation_space) == (parts or list(ALL_COLUMNS))
    seen = flatten(parted.observation_space, parted.reset(seed=1)[0])
    assert data_equivalence(flat.reset(seed=1)[0], seen, exact=True)


def test_time_left_runs_from_one_to_nothing_in_each_stage() -> None:
    stages = [{"win": {"surviveSeconds": 2}, "timeLimitSeconds": 4}]
    stages += [{"win": {"scoreAtLeast": 9}, "timeLimitSeconds": 1}]
    env, column = (
        tickpit.gym_env({**HALL, "stages": stages}),
        ALL_COLUMNS["self"].index("time_left"),
    )
    left = [env.reset(seed=1)[0]["self"][column]]
    left += [env.step(STAND)[0]["self"][column] for _ in range(12)]
    assert left == [1 - step / 16 for step in range(8)] + [1, 0.75, 0.5, 0.25, 0]


def test_a_cooldown_runs_down_to_the_step_in_which_the_weapon_is_ready() -> None:
    env = tickpit.gym_env(HALL, parts=["cooldowns"], steps_per_action=1)
    env.reset(seed=1)
    steps = [env.step([0, 0, 0, DEEDS.index("light-shot")]) for _ in range(6)]
    assert [it[0]["cooldowns"][0] for it in steps] == pytest.approx([0.8, 0.6, 0.4, 0.2, 0, 0.8])
    assert [it[4]["outcomes"]["deed"] for it in steps] == ["ok", *["cooling-down"] * 4, "ok"]


def test_rays_stop_at_a_wall_at_harm_and_at_the_unseen() -> None:
    rays = tickpit.parallel_env(HALL, parts=["rays"]).reset(seed=1)[0]["player-1"]["rays"]
    east, south, west = rays[0], rays[4], rays[8]
    assert east.tolist() == [1 - 5.5 / 8, 0, 1, 0]
    assert south.tolist() == [1 - 1.5 / 8, 1, 0, 0]
    assert west.tolist() == [1 - 0.5 / 8, 0, 0, 1]


def test_an_enemy_is_remembered_where_it_was_last_seen() -> None:
    env = tickpit.gym_env(HALL, parts=["contact"], overrides={"fillWithBots": "idle"})
    way = [1, 8 / 65**0.5, -1 / 65**0.5, 65**0.5 / (10 + 65**0.5)]
    assert env.reset(seed=1)[0]["contact"] == pytest.approx([*way, 0])
    for _ in range(8):
        seen, *_ = env.step([0, 0, 9, 0])
    assert seen["contact"][:4] == pytest.approx(way) and 1.7 / 11.7 < seen["contact"][4] <= 2 / 12


def test_rotated_seats_play_the_matches_of_the_run_command() -> None:
    bots = {"player-1": "hunter", "player-2": "sentry", "player-4": "wanderer"}
    env = tickpit.parallel_env(
        "wilds", bots=bots, rotate_seats=True, overrides={"timeLimitSeconds": 1}
    )
    flags = [word for it in ("hunter", "sentry", "idle", "wanderer") for word in ("--bot", it)]
    lines = run("run", "wilds", *flags, "--seed", 8, "--matches", 4, "--json").splitlines()
    for seed, line in enumerate(lines, start=8):
        env.reset(seed=seed)
        while env.agents:
            env.step({"player-3": STAND})
        ours = {it.player_id: it.gaii.replace("agent", "idle")[:4] for it in env.result().ranking}
        assert ours == {it["playerId"]: it["gaii"][:4] for it in json.loads(line)["ranking"]}
    teams = tickpit.parallel_env("skirmish", bots={"player-2": "idle"}, rotate_seats=True)
    for seed, side in enumerate([1, -1]):
        wests = [np.sign(-it["self"][1]) for it in teams.reset(seed=seed)[0].values()]
        assert wests == [side, side, -side, side, -side]
        state = dict(zip(teams.state_columns(), teams.state(), strict=True))
        assert [state[f"units[{row}].team"] for row in range(6)] == [side, -side] * 3
        assert state["units[2].y"] == teams.reset(seed=seed)[0]["player-3"]["self"][2]


def test_a_symbol_reaches_teammates_once_with_its_senders_place() -> None:
    env = tickpit.parallel_env(HALL, signals=3)
    env.reset(seed=1)
    quiet = dict.fromkeys(env.agents, [*STAND, 0])
    seen = env.step({**quiet, "player-1": [*STAND, 2]})[0]
    assert seen["player-3"]["signals"][2] == pytest.approx([1, 0, 1, 0, 1, 1 / 11])
    assert [int(it["signals"].any(axis=1).sum()) for it in seen.values()] == [0, 0, 1]
    assert env.step(quiet)[0]["player-3"]["signals"][2] == pytest.approx([0, 0, 1, 0, 1, 1 / 11])


def test_a_continuous_action_gives_any_heading_speed_and_amount() -> None:
    env, column = tickpit.parallel_env(HALL, continuous_actions=True), ALL_COLUMNS["self"].index
    env.reset(seed=1)
    still = dict.fromkeys(env.agents, np.zeros(17, np.float32))
    action = np.zeros(17)
    action[:5] = 0.3, 0.04, 5, 0.1, -0.5
    action[5 + DEEDS.index("heavy-shot")] = 0.2
    seen = env.step({**still, "player-1": action})[0]
    me = seen["player-1"]["self"]
    assert me[[column("velocity_x"), column("velocity_y")]] == pytest.approx([0.3, 0.04], abs=0.002)
    assert me[column("torso_y")] / me[column("torso_x")] == pytest.approx(0.1, abs=1e-4)
    assert me[column("energy")] == pytest.approx(0.95, abs=0.003)
    assert seen["player-2"]["self"][column("energy")] == 1


def test_the_state_sees_through_fog_and_names_its_columns() -> None:
    env = tickpit.gym_env(HALL, seat="player-2", overrides={"fillWithBots": "idle"})
    seen, _ = env.reset(seed=1)
    state = dict(zip(env.state_columns(), env.state().tolist(), strict=True))
    assert not seen["players"].any()
    units = [
        [state[f"units[{row}].{it}"] for it in ("x", "y", "team", "energy")] for row in range(3)
    ]
    expected = [[4 / 11 - 1, 0, 1, 1], [20 / 11 - 1, -0.5, -1, 1], [4 / 11 - 1, -0.5, 1, 1]]
    assert np.allclose(units, expected) and state["time_left"] == 1


def chase(seen: dict) -> list[int]:
    return [1 + int(seen["self"][1] * 977) % 16, 0, 17, 1]


@pytest.mark.parametrize("is_batched", [False, True])
def test_an_opponent_plays_its_seat_as_an_agent_would(is_batched: bool) -> None:
    calls = []

    def chase_all(rows: dict, masks: np.ndarray) -> list:
        calls.append(masks.shape)
        return [chase({"self": row}) for row in rows["self"]]

    opponent = tickpit.Opponent(chase_all, batched=True, masked=True) if is_batched else chase
    bots = {"player-1": opponent, "player-3": opponent, "player-4": "hunter"}
    envs, plain = (
        tickpit.vector_env("wilds", 2, bots=bots),
        tickpit.parallel_env("wilds", bots={"player-4": "hunter"}),
    )
    assert envs.agents == ["player-2"]
    envs.reset(seed=1)
    seen, _ = plain.reset(seed=2)
    while "player-2" in plain.agents:
        seen, reward, ended, *_ = plain.step(
            {it: chase(seen[it]) for it in plain.agents} | {"player-2": STAND}
        )
        rows, rewards, terminated, _, info = envs.step([STAND] * 2)
        assert (rewards[1], terminated[1]) == (reward["player-2"], ended["player-2"])
        assert (rows["players"][1] == seen["player-2"]["players"]).all()
    assert info["seed"][1] == 2
    assert calls[:1] == [(4, 49)] * is_batched


def test_an_opponents_bad_action_is_named_and_changes_nothing() -> None:
    actions = iter([[99, 0, 0, 0], STAND])
    env = tickpit.gym_env("duel", bots={"player-2": lambda _: next(actions)})
    env.reset(seed=1)
    with pytest.raises(ValueError, match="player-2: `move` is 99"):
        env.step(STAND)
    assert env.state()[0] == 1 and env.step(STAND) and env.state()[0] < 1


@pytest.mark.parametrize("seed", [None, 40, 12345])
def test_a_pools_seeds_are_played_in_turn_and_no_others(seed: int | None) -> None:
    pool, brief = [10, 20, 30, 40, 50, 60], {"timeLimitSeconds": 0.25}
    options = {"seeds": pool, "overrides": brief, "bots": {"player-2": "idle"}}
    envs = tickpit.vector_env("duel", 4, autoreset_mode="same-step", **options)
    envs.reset(seed=seed)
    played = np.concatenate([envs.step([STAND] * 4)[4]["seed"] for _ in range(3)]).tolist()
    assert sorted(played) == sorted(pool * 2)
    assert sorted(played[:6]) == pool and (seed != 40 or played[0] == 40)


def test_workers_that_are_seeded_one_apart_do_not_follow_each_other_through_a_pool() -> None:
    options = {"seeds": range(1000), "overrides": {"timeLimitSeconds": 0.25}}
    envs = SyncVectorEnv(
        [lambda: tickpit.gym_env("duel", **options)] * 4, autoreset_mode="SameStep"
    )
    envs.reset(seed=0)
    played = [envs.step([STAND] * 4)[4]["final_info"]["seed"] for _ in range(10)]
    assert len(np.unique(played)) >= 36


def test_an_arena_as_a_dict_plays_as_its_file_does() -> None:
    arena = tomllib.loads((ROOT / "arenas/skirmish.toml").read_text())
    arena["timeLimitSeconds"] = np.int64(arena["timeLimitSeconds"])
    steps = []
    for env in tickpit.gym_env(arena), tickpit.gym_env("skirmish"):
        env.reset(seed=1)
        steps.append([env.step([1, 0, 17, 1])[0] for _ in range(20)])
    assert data_equivalence(*steps, exact=True)
