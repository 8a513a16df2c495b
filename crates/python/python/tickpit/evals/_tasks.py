"""The tasks: their samples, and how a match is scored."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

import msgspec
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import (
    CORRECT,
    INCORRECT,
    Metric,
    Score,
    Scorer,
    Target,
    accuracy,
    grouped,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState

from .. import _native
from .._arenas import find_arena
from ..results import MatchResult
from ._solver import GAVE_UP, PLAYERS, REPLAY, RESULT, play

# `-T name=a,b` gives a list, and `-T name=a` one value.
Names: TypeAlias = str | Sequence[str]
Numbers: TypeAlias = int | str | Sequence[int | str]

_MAX_SAMPLES = 100_000
_MAX_SEED = 2**53 - 1


@task
def scenarios(
    tiers: Numbers | None = None,
    arenas: Names | None = None,
    seeds: Numbers = "1-5",
    turn_seconds: float | None = None,
    replay_dir: str | None = None,
) -> Task:
    """The share of scenarios that a model passes.

    Args:
        tiers: Only the bundled scenarios of these tiers. Default: all three.
        arenas: Scenarios by name or file, in place of `tiers`.
        seeds: Each scenario is played on each: numbers, or ranges such as `1-5`.
        turn_seconds: The game time of a turn. Default: 1.
        replay_dir: Where replays go. Default: `replays` in `INSPECT_LOG_DIR`, or in `logs`.
    """
    if arenas is not None and tiers is not None:
        raise ValueError("give `tiers` or `arenas`, and not both")
    names = _listed("arenas", arenas) if arenas is not None else _bundled(tiers)
    rows = []
    for name in names:
        arena = find_arena(name, None)
        if not arena.is_scenario:
            raise ValueError(f"`{arena.name}` has no stages; play it with tickpit/duels")
        tier = f"tier_{arena.tier}" if arena.tier else "no_tier"
        rows.append((arena.name, f"Pass the scenario {arena.name}.", {"arena": name, "tier": tier}))
    return _task(rows, "tier", seeds, turn_seconds, replay_dir)


@task
def duels(
    opponents: Names = ("sentry", "hunter", "veteran"),
    arena: str = "llm-duel",
    seeds: Numbers = "1-10",
    turn_seconds: float | None = None,
    replay_dir: str | None = None,
) -> Task:
    """The share of matches that a model wins against house bots. A draw is no win.

    Args:
        opponents: House bots. Default: the three rungs.
        arena: A contest by name or file. The seed picks the model's seat.
        seeds: Each opponent is played on each: numbers, or ranges such as `1-10`.
        turn_seconds: The game time of a turn. Default: the arena's if it is lockstep, else 1.
        replay_dir: Where replays go. Default: `replays` in `INSPECT_LOG_DIR`, or in `logs`.
    """
    if (found := find_arena(arena, None)).is_scenario:
        raise ValueError(f"`{found.name}` is a scenario; play it with tickpit/scenarios")
    rows = [
        (bot, f"Win this match of {found.name}.", {"arena": os.fspath(arena), "opponent": bot})
        for bot in _listed("opponents", opponents)
    ]
    return _task(rows, "opponent", seeds, turn_seconds, replay_dir)


@scorer(metrics=[accuracy(), stderr()])
def outcome() -> Scorer:
    """Correct if the model's side won, or passed the scenario. The engine alone decides."""

    async def score(state: TaskState, target: Target) -> Score:
        metadata = {"replay": state.store.get(REPLAY)}
        if (stored := state.store.get(RESULT)) is None:
            why = "The sample was stopped before the match ended."
            return Score(value=INCORRECT, answer="unfinished", explanation=why, metadata=metadata)
        result = msgspec.convert(stored, MatchResult)
        gave_up: list[str] = state.store.get(GAVE_UP, [])
        # A side can win after the model has left it.
        quitters = [it.player_id for it in result.ranking if it.down_reason == "withdrew"]
        has_won = any(
            it in result.winners and it not in quitters for it in state.store.get(PLAYERS)
        )
        stages = result.scenario.stages if result.scenario else []
        failures = [f"{it.name}: {it.reason}" for it in stages if not it.passed][:1]
        verdict = "won" if has_won else "lost" if result.winners or stages or gave_up else "drew"
        return Score(
            value=CORRECT if has_won else INCORRECT,
            answer=result.reason,
            explanation="; ".join(
                [f"{verdict} after {result.ticks / 60:.1f} s", *gave_up, *failures]
            ),
            metadata={**metadata, "stages_passed": sum(it.passed for it in stages)},
        )

    return score


def _task(
    rows: list[tuple[str, str, dict[str, Any]]],
    group: str,
    seeds: Numbers,
    turn_seconds: float | None,
    replay_dir: str | None,
) -> Task:
    """Each row is a name, the model's task in words, and the metadata that `play` reads."""
    numbers = _numbers("seeds", seeds)
    if len(rows) * len(numbers) > _MAX_SAMPLES:
        raise ValueError(f"that is over {_MAX_SAMPLES:,} samples; give fewer seeds")
    _refuse_repeats("the list", [name for name, *_ in rows])
    for _, _, row in rows:
        # What would fail in every sample fails now, before any model is called.
        _native.Game(find_arena(row["arena"], None), numbers[0], row.get("opponent"), turn_seconds)
    # With the seeds outermost, `--limit` takes a spread of the rows.
    samples = [
        Sample(id=f"{name}-{seed}", input=words, metadata={**row, "seed": seed})
        for seed in numbers
        for name, words, row in rows
    ]
    metrics: list[Metric | dict[str, list[Metric]]] = [
        accuracy(),
        stderr(),
        grouped(accuracy(), group, all=False),
        grouped(stderr(), group, all=False, name_template="{group_name}_stderr"),
    ]
    solver = play(turn_seconds, replay_dir)
    return Task(dataset=samples, solver=solver, scorer=outcome(), metrics=metrics)


def _bundled(tiers: Numbers | None) -> list[str]:
    lessons = [it for it in _native.ArenaSource.bundled() if it.tier]
    known = sorted({it.tier or 0 for it in lessons})
    wanted = known if tiers is None else _numbers("tiers", tiers)
    if unknown := [tier for tier in wanted if tier not in known]:
        raise ValueError(f"there is no tier {unknown[0]}; give some of {known}")
    lessons.sort(key=lambda it: it.description)
    return [it.name for it in lessons if it.tier in wanted]


def _listed(argument: str, given: object) -> list[str]:
    if isinstance(given, str):
        given = given.split(",")
    items = given if isinstance(given, Iterable) else [given]
    listed = [text for item in islice(items, _MAX_SAMPLES + 1) if (text := str(item).strip())]
    if not listed:
        raise ValueError(f"{argument} is empty; give at least one, or leave it out")
    return listed


def _numbers(argument: str, given: Numbers) -> list[int]:
    def spanned(item: str) -> range:
        ends = re.fullmatch(r"([0-9]{1,16})(?: *- *([0-9]{1,16}))?", item)
        first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (1, 0)
        if not first <= last <= _MAX_SEED:
            fix = f"give whole numbers up to {_MAX_SEED}, or rising ranges such as 1-5"
            raise ValueError(f"{argument} has {item[:40]!r}; {fix}")
        return range(first, last + 1)

    spans = chain.from_iterable(map(spanned, _listed(argument, given)))
    numbers = list(islice(spans, _MAX_SAMPLES + 1))
    _refuse_repeats(argument, numbers)
    return numbers


def _refuse_repeats(argument: str, items: Sequence[object]) -> None:
    seen = set()
    for item in items:
        if item in seen:
            raise ValueError(f"{argument} has {item} twice; for repeats, use Inspect's --epochs")
        seen.add(item)
