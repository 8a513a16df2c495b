"""A match in this process, as Inspect tools for each seat that the model has."""

import json
from typing import Any

import anyio
from inspect_ai.tool import ToolDef, ToolError, ToolInfo, ToolParams

from .. import _native

TOOLS = [
    ToolInfo(name=name, description=description, parameters=ToolParams.model_validate_json(schema))
    for name, description, schema in _native.Game.tools()
]
"""What the model is shown."""


class Table:
    def __init__(self, game: _native.Game) -> None:
        self.game = game
        self._moved = anyio.Event()

    async def call(self, seat: int, tool: str, arguments: dict[str, Any]) -> str:
        """Waits for the other seats if the call needs them."""
        self.game.begin(seat, tool, json.dumps(arguments))
        while True:
            tick, answer = self.game.tick, self.game.poll(seat)
            if self.game.tick != tick:
                self._wake_others()
            if answer is not None:
                break
            await self._moved.wait()
        went_well, text = answer
        if not went_well:
            raise ToolError(text)
        return text

    def leave(self, seat: int) -> None:
        self.game.leave(seat)
        self._wake_others()

    def _wake_others(self) -> None:
        self._moved.set()
        self._moved = anyio.Event()

    def tools(self, seat: int) -> list[ToolDef]:
        """What runs a call. These take any arguments, and check them as MCP does."""

        def served(name: str) -> Any:
            async def execute(**kwargs: Any) -> str:
                return await self.call(seat, name, kwargs)

            return execute

        anything = ToolParams(additionalProperties=True)
        return [
            ToolDef(served(it.name), it.name, it.description, anything, max_output=0)
            for it in TOOLS
        ]
