"""The model at play: one conversation for each of its seats, until the match is over."""

import json
import os
import re
from pathlib import Path

from inspect_ai.model import (
    ChatMessage,
    ChatMessageSystem,
    ChatMessageUser,
    ModelOutput,
    execute_tools,
    get_model,
    trim_messages,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.util import collect, span

from .. import _native
from .._arenas import find_arena
from ._table import TOOLS, Table

INSTRUCTIONS = (
    "You drive one unit in a tickpit arena, under fog of war. You act only by calling tools, and "
    f"nobody will answer a question. Call `rules` once. {_native.Game.HOW_TO_PLAY}"
)
NUDGE = "The match is not over. Call `act` or `travel` to take your turn."

# A model that only talks, reads or makes bad calls would never reach the end of its match.
MAX_REPLIES_PER_TURN = 8

# The keys of a sample's store.
RESULT, REPLAY, PLAYERS, GAVE_UP = (
    f"tickpit:{name}" for name in ("result", "replay", "players", "gave_up")
)


@solver
def play(turn_seconds: float | None = None, replay_dir: str | None = None) -> Solver:
    """Plays the match that a sample's metadata names: `arena`, `seed` and perhaps `opponent`."""
    folder = Path(replay_dir or Path(os.environ.get("INSPECT_LOG_DIR", "logs"), "replays"))
    if "://" in (replay_dir or os.environ.get("INSPECT_LOG_DIR", "")):
        raise ValueError("replays go in a local folder; name one with -T replay_dir=...")

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        # A folder that cannot be made must not wait for the end of a match that was paid for.
        folder.mkdir(parents=True, exist_ok=True)
        arena, seed = find_arena(state.metadata["arena"], None), state.metadata["seed"]
        table = Table(_native.Game(arena, seed, state.metadata.get("opponent"), turn_seconds))
        players = table.game.player_ids
        state.store.set(PLAYERS, players)
        try:
            await collect(*(_play_seat(table, seat, state) for seat in range(len(players))))
        finally:
            # A sample that runs into one of Inspect's limits keeps its replay too.
            name = re.sub(r"[^\w-]", "_", str(state.sample_id))[:100]
            replay = folder / f"{name}-{state.uuid}.replay"
            replay.write_bytes(table.game.replay())
            state.store.set(REPLAY, str(replay.resolve()))
            state.store.set(RESULT, json.loads(table.game.result_json() or "null"))
        return state

    return solve


async def _play_seat(table: Table, seat: int, state: TaskState) -> None:
    """The first seat's conversation is the sample's. Every seat's is in the transcript."""
    game, tools, player = table.game, table.tools(seat), table.game.player_ids[seat]
    messages: list[ChatMessage] = state.messages if seat == 0 else []
    first_view = await table.call(seat, "observe", {})
    # A solver before this one may have added a system message of its own.
    messages.insert(0, ChatMessageSystem(content=INSTRUCTIONS))
    # Input is never trimmed, and only this view has the arena's stats.
    messages.append(ChatMessageUser(content=first_view, source="input"))
    context, idle_replies = list(messages), 0
    async with span(player):
        while game.result_json() is None and idle_replies < MAX_REPLIES_PER_TURN:
            output = await _reply(context)
            if seat == 0:
                state.output = output
            tick = game.tick
            answers = (await execute_tools([output.message], tools)).messages
            added = [output.message, *(answers or [ChatMessageUser(content=NUDGE)])]
            if game.is_down(seat) and game.result_json() is None:
                # There is nothing to decide until the unit is back, or the match is over.
                added.append(ChatMessageUser(content=await table.call(seat, "observe", {})))
            context += added
            messages += added
            idle_replies = idle_replies + 1 if game.tick == tick else 0
    if game.result_json() is None:
        why = f"{player} took no turn in {MAX_REPLIES_PER_TURN} replies, and gave up its seat"
        state.store.set(GAVE_UP, [*state.store.get(GAVE_UP, []), why])
    table.leave(seat)


async def _reply(context: list[ChatMessage]) -> ModelOutput:
    """When the model's context is full, the oldest turns are taken out of it."""
    while True:
        output = await get_model().generate(context, TOOLS)
        shorter = await trim_messages(context) if output.stop_reason == "model_length" else context
        if len(shorter) >= len(context):
            return output
        context[:] = shorter
