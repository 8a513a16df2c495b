"""Whose outcome an agent gets and when, the shaped rewards, and what `info` says."""

import numpy as np
import pytest
import tickpit
from tickpit import Rewards
from tickpit.envs import ALL_COLUMNS, DEEDS

STAND = [0, 0, 0, 0]
EAST, WEST = 1, 9
SILENT = {"win": 0, "loss": 0, "stage": 0}


def doing(deed: str, aim: int = 0) -> list[int]:
    return [0, 0, aim, DEEDS.index(deed)]


def cells(*units: tuple[str, float | None], **keys) -> dict:
    """Each unit has a cell of its own, and goes down after about that many seconds, or never."""
    floors = "#".join("." if seconds is None else "!" for _, seconds in units)
    spawns = [
        {"x": 1 + 2 * index, "y": 1, "team": team, "energy": 4 * (seconds or 25)}
        for index, (team, seconds) in enumerate(units)
    ]
    wall, teams = "#" * (len(floors) + 2), list(dict.fromkeys(team for team, _ in units))
    arena = {"map": {"rows": [wall, f"#{floors}#", wall]}, "spawns": spawns, "teams": teams}
    return {**arena, "timeLimitSeconds": 10, **keys}


def endings(env) -> list[tuple]:
    """For each agent: the second in which it ended, its return, `is_success` and `reason`."""
    env.reset(seed=7)
    returns, ended, steps = dict.fromkeys(env.agents, 0.0), {}, 0
    while env.agents:
        _, rewards, terminated, _, infos = env.step(dict.fromkeys(env.agents, STAND))
        steps += 1
        for agent, info in infos.items():
            returns[agent] += rewards[agent]
            assert ("is_success" in info) == terminated[agent]
            if terminated[agent]:
                assert info["seed"] == 7
                ended[agent] = (
                    round(steps / 4),
                    returns[agent],
                    info["is_success"],
                    info["reason"],
                )
    return [ended[agent] for agent in env.possible_agents]


THREE_TEAMS = cells(("red", 1), ("blue", 4), ("green", 2), ("red", None), ("blue", 5), ("green", 3))


def test_a_unit_that_is_down_waits_for_its_teams_outcome_and_no_longer() -> None:
    won, lost = (5, 1, True, "elimination"), (5, -1, False, "elimination")
    assert endings(tickpit.parallel_env(THREE_TEAMS)) == [won, lost, (3, -1, False, "down")] * 2
    assert endings(tickpit.parallel_env(THREE_TEAMS, keep_agents=True)) == [won, lost, lost] * 2


def test_down_is_the_cost_of_ones_own_fall() -> None:
    env = tickpit.parallel_env(THREE_TEAMS, rewards=Rewards(down=-0.25))
    assert [it[1] for it in endings(env)] == [0.75, -1.25, -1.25, 1, -1.25, -1.25]


@pytest.mark.parametrize("steps", [5, 200])
def test_each_fall_counts_even_if_the_unit_is_back_within_the_step(steps: int) -> None:
    arena = cells(("red", 1), ("blue", None), respawn={"delaySeconds": 1.5})
    env = tickpit.parallel_env(arena, rewards=Rewards(**SILENT, down=1), steps_per_action=steps)
    assert [it[1] for it in endings(env)] == [4, 0]


def test_a_draw_is_a_draw_for_a_teammate_that_is_down_too() -> None:
    arena = cells(("red", 1), ("blue", 1), ("red", None), ("blue", None))
    assert endings(tickpit.parallel_env(arena)) == [(10, 0, False, "time-limit")] * 4


def test_a_side_that_is_out_can_still_win_on_points() -> None:
    zones = [{"kind": "control", "x": 1, "y": 1, "radiusMeters": 0.5}]
    arena = cells(("red", 2), ("blue", None), mode="control", zones=zones)
    assert [it[:3] for it in endings(tickpit.parallel_env(arena))] == [
        (10, 1, True),
        (10, -1, False),
    ]


def test_house_bots_settle_the_match_in_the_step_in_which_the_last_agent_goes_down() -> None:
    env = tickpit.gym_env(THREE_TEAMS, overrides={"fillWithBots": "idle"})
    env.reset(seed=1)
    steps = [env.step(STAND)]
    while not steps[-1][2]:
        steps.append(env.step(STAND))
    assert len(steps) <= 5 and steps[-1][1] == 1 and "player-1" in env.result().winners


def test_damage_adds_up_to_the_results_and_the_terms_to_the_reward() -> None:
    rewards = Rewards(damage_dealt=2, damage_taken=-3, energy=0.5)
    env = tickpit.gym_env("llm-duel", rewards=rewards, steps_per_action=5)
    env.reset(seed=2)
    terms, is_over = [], False
    while not is_over:
        _, reward, is_over, _, info = env.step(doing("light-shot", aim=17))
        assert reward == pytest.approx(sum(info["reward_terms"].values()))
        terms.append(info["reward_terms"])
    (mine,) = (it for it in env.result().ranking if it.player_id == "player-1")
    assert mine.damage_dealt > 0 and mine.damage_taken > 0
    assert sum(it["damage_dealt"] for it in terms) == pytest.approx(2 * mine.damage_dealt, abs=0.01)
    assert sum(it["damage_taken"] for it in terms) == pytest.approx(
        -3 * mine.damage_taken, abs=0.01
    )


def test_fetching_and_carrying_the_goal_are_each_worth_their_metres() -> None:
    arena = {
        "map": {"rows": ["#" * 16, *["#" + "." * 14 + "#"] * 3, "#" * 16]},
        "spawns": [{"x": 6, "y": 2, "facingDegrees": 0}],
        "objects": [
            {"kind": "crate", "x": 8, "y": 1},
            {"id": "it", "kind": "tow-target", "x": 13, "y": 2},
        ],
        "zones": [{"id": "dock", "x": 3, "y": 2, "radiusMeters": 1}],
        "stages": [{"win": {"objectInZone": {"object": "it", "zone": "dock"}}}],
    }
    env = tickpit.gym_env(arena, parts=["goal"], rewards=Rewards(approach_object=1, carry=1))
    goal = dict(zip(ALL_COLUMNS["goal"], env.reset(seed=1)[0]["goal"].tolist(), strict=True))
    expected = {"present": 1, "direction_x": 1, "distance": 7 / 17, "in_sight": 1, "zone": 1}
    expected |= {"zone_x": -1, "zone_distance": 0.5, "direction_y": 0, "towing": 0, "zone_y": 0}
    assert goal == pytest.approx(expected)
    seen, *_ = env.step(doing("nothing", aim=WEST))
    seen, *_ = env.step(STAND)
    assert seen["goal"][:5] == pytest.approx([1, 1, 0, 7 / 17, 0]), "it is remembered"
    steps = []
    while not env.action_masks()[-12:][DEEDS.index("tow")]:
        steps.append(env.step([EAST, 1, EAST, 0]))
    steps.append(env.step(doing("tow")))
    assert steps[-1][0]["goal"][ALL_COLUMNS["goal"].index("towing")] == 1
    while not steps[-1][2]:
        steps.append(env.step([WEST, 1, WEST, 0]))
    terms = [info["reward_terms"] for *_, info in steps]
    assert steps[-1][4]["is_success"]
    assert sum(it["approach_object"] for it in terms) == pytest.approx(7)
    assert 8 < sum(it["carry"] for it in terms) <= 10


@pytest.mark.parametrize(("mode", "kind"), [("football", "ball"), ("capture", "tow_target")])
def test_in_a_mode_the_goal_is_what_scores(mode: str, kind: str) -> None:
    rows = {"rows": ["#" * 21, *["#" + "." * 19 + "#"] * 5, "#" * 21]}
    ends = [{"x": 3, "y": 3, "team": "red"}, {"x": 17, "y": 3, "team": "blue"}]
    zone, ball = ("goal", [{"kind": "ball", "x": 9, "y": 2}]) if kind == "ball" else ("base", [])
    zones = [{**end, "kind": zone, "y": 4} for end in ends]
    arena = {"mode": mode, "map": rows, "teams": ["red", "blue"], "spawns": ends, "zones": zones}
    arena["objects"] = [*ball, {"kind": "energy-cell", "x": 5, "y": 2}]
    env = tickpit.gym_env(arena, parts=["goal", "objects"], bots={"player-2": "idle"})
    column = ALL_COLUMNS["objects"].index
    env.action_space.seed(1)
    sightings = 0
    for seed in range(3):
        seen, _ = env.reset(seed=seed)
        for _ in range(30):
            scores = [it for it in seen["objects"] if it[column(kind)] and it[column("side")] <= 0]
            assert seen["goal"][4] == bool(scores)
            if scores and not seen["goal"][5]:
                sightings += 1
                assert seen["goal"][1:4] == pytest.approx(scores[0][1:4], abs=1e-6)
                assert seen["goal"][6] == 1 and np.sign(seen["goal"][7]) == (1 if ball else -1)
            seen, *_ = env.step([EAST, 0, env.action_space.sample()[2], 0])
    assert sightings


def test_a_goal_that_is_gone_is_forgotten_where_it_was() -> None:
    arena = {
        "mode": "salvage",
        "map": {"rows": ["#" * 12, *["#" + "." * 10 + "#"] * 5, "#" * 12]},
        "spawns": [{"x": 1, "y": 1, "facingDegrees": 0}, {"x": 5, "y": 2, "facingDegrees": 270}],
        "objects": [{"kind": "tow-target", "x": 5, "y": 1}],
        "zones": [{"kind": "depot", "x": 10, "y": 1, "radiusMeters": 0.5}],
    }
    env, south = tickpit.parallel_env(arena, parts=["goal"]), 5
    assert env.reset(seed=1)[0]["player-1"]["goal"][4] == 1
    env.step({"player-1": doing("nothing", WEST), "player-2": STAND})
    env.step({"player-1": STAND, "player-2": STAND})
    env.step({"player-1": STAND, "player-2": doing("tow")})
    for _ in range(8):
        env.step({"player-1": STAND, "player-2": [south, 1, 0, 0]})
    moves = {"player-1": [EAST, 1, WEST, 0], "player-2": STAND}
    known = [env.step(moves)[0]["player-1"]["goal"][0] for _ in range(6)]
    assert known == [1] * 5 + [0]


def test_info_says_how_each_piece_of_an_action_went() -> None:
    env = tickpit.gym_env(cells(("red", None), ("blue", None)), steps_per_action=1, signals=1)
    env.reset(seed=1)
    actions = [doing("light-shot", EAST), doing("light-shot"), doing("tow", 17), doing("recover")]
    assert [env.step([*it, index == 0])[4]["outcomes"] for index, it in enumerate(actions)] == [
        {"move": "ok", "aim": "ok", "deed": "ok", "signal": "ok"},
        {"move": "ok", "deed": "cooling-down"},
        {"move": "ok", "aim": "no-target", "deed": "no-target"},
        {"deed": "ok"},
    ]


@pytest.mark.parametrize("arena", ["skirmish", "scrapyard", "pitch", "llm-duel"])
def test_a_mask_rules_out_what_would_fail_and_little_else(arena: str) -> None:
    """Each deed is tried from the same state. Some fail for a cause that no mask tracks."""
    stats = {"siphonRangeMeters": 6, "hackRangeMeters": 9, "maxEnergy": 150}
    env = tickpit.gym_env(arena, steps_per_action=2, overrides={"agentStats": stats})
    env.action_space.seed(1)
    info, verdicts = env.reset(seed=1)[1], set()
    for _ in range(400):
        state, allowed = env.get_state(), info["action_mask"][3]
        assert (np.concatenate(info["action_mask"]) == env.action_masks()).all()
        for deed in set(DEEDS) - {"nothing", "recover", "release"}:
            outcome = env.step(doing(deed))[4]["outcomes"].get("deed", "not-allowed")
            env.set_state(state)
            if allowed[DEEDS.index(deed)]:
                untracked = ["insufficient-energy"] * (
                    deed in ("scan", "drone", "kick", "hack", "tow")
                )
                assert outcome in ("ok", "full-stunned", "target-busy", *untracked), deed
            else:
                assert outcome != "ok", deed
            verdicts.add(outcome)
        *_, is_over, _, info = env.step(env.action_space.sample(mask=info["action_mask"]))
        info = env.reset()[1] if is_over else info
    assert {"ok", "cooling-down", "no-target", "limit-reached", "insufficient-energy"} <= verdicts


def test_a_unit_that_is_down_has_one_action_left() -> None:
    env = tickpit.parallel_env(THREE_TEAMS, signals=2)
    env.reset(seed=1)
    for _ in range(6):
        infos = env.step(dict.fromkeys(env.agents, [*STAND, 0]))[4]
    assert [it.nonzero()[0].tolist() for it in infos["player-1"]["action_mask"]] == [[0]] * 5
    assert env.action_masks()["player-2"].sum() > 40
