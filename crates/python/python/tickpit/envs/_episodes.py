"""The native batch as every environment uses it: opponents, copies, pictures and replays."""

import os
import secrets
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .. import _native
from ..results import MatchResult
from ._checks import MAX_SEED, in_range
from ._encoding import Flags
from ._opponents import Opponent
from ._settings import Settings
from ._step import Ending, Info, Step

_STEPS_PER_SECOND = 20

State = _native.State


class Episodes:
    """The batch has a row for each agent and each opponent. Callers get only the agents' rows."""

    def __init__(
        self, settings: Settings, count: int = 1, threads: int = 1, same_step: bool = False
    ) -> None:
        self._arguments = settings, count, threads, same_step
        self._settings, self._count = settings, count
        self._batch = _native.Batch(settings, count, threads, same_step)
        self.encoding = settings.encoding
        seats = self._batch.seats
        self.agents = [seat for seat in seats if seat not in settings.opponents]
        players = [settings.opponents.get(seat) for seat in seats]
        rows = np.arange(count * len(seats)).reshape(count, -1)

        def rows_of(player: Opponent | None) -> NDArray[np.intp]:
            return rows[:, [each is player for each in players]].ravel()

        self._opponents = {each: rows_of(each) for each in settings.opponents.values()}
        self._agent_rows = rows_of(None) if self._opponents else slice(None)
        self._views: tuple[NDArray[np.float32], Flags] | None = None
        self.steps_per_action = self._batch.steps_per_action
        self.metadata: dict[str, Any] = {
            "render_modes": ["rgb_array"],
            "render_fps": _STEPS_PER_SECOND / self.steps_per_action,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Episodes, self._arguments, self._views and self.get_state()

    def __setstate__(self, state: State) -> None:
        self.set_state(state)

    def reset(self, seed: int | None, options: Mapping[str, Any] | None) -> NDArray[np.float32]:
        # PettingZoo's conformance test checks the signature with these very options.
        if options and options != {"options": 1}:
            raise ValueError(
                f"reset takes no options, and got {', '.join(map(repr, options))}; give settings "
                "when you make the environment"
            )
        checked = None if seed is None else in_range("seed", seed, 0, MAX_SEED)
        self._batch.reset(checked, secrets.randbits(53))
        return self._observe()

    def step(self, actions: NDArray[np.float64]) -> Step:
        if self._opponents:
            actions = self._with_opponents(actions)
        self._views, rewards, flags, outcomes, endings = self._batch.step(actions)
        observations, rows = self._views[0], self._agent_rows
        if not isinstance(rows, slice):
            ours = (ending for ending in endings if ending[0] in rows)
            endings = [(int(rows.searchsorted(it[0])), *it[1:]) for it in ours]
            observations, rewards = observations[rows], rewards[rows]
            flags, outcomes = flags[rows], outcomes[rows]
        terminated, truncated, active = flags.T.copy()
        return Step(
            observations,
            rewards[:, 0].copy(),
            terminated,
            truncated,
            active,
            rewards[:, 1:],
            outcomes,
            list(map(Ending._make, endings)),
        )

    def _with_opponents(self, actions: NDArray[np.float64]) -> NDArray[np.float64]:
        observations, masks = self._begun()
        can_act = self._batch.standing()[:, 1]
        every = np.zeros((len(can_act), actions.shape[1]))
        every[self._agent_rows] = actions
        for opponent, seats in self._opponents.items():
            if len(rows := seats[can_act[seats]]):
                every[rows] = opponent.act(self.encoding, observations[rows], masks[rows])
        return every

    def _observe(self) -> NDArray[np.float32]:
        self._views = self._batch.observe()
        return self._views[0][self._agent_rows]

    def _begun(self) -> tuple[NDArray[np.float32], Flags]:
        if self._views is None:
            raise RuntimeError("no episode has begun; call reset() first")
        return self._views

    def in_play(self) -> list[bool]:
        """For each row, whether its episode goes on."""
        return list(self._batch.standing()[self._agent_rows, 0].tolist())

    def action_masks(self) -> Flags:
        self.encoding.require_masks()
        return self._begun()[1][self._agent_rows].copy()

    def with_masks(self, infos: list[Info] | None = None) -> list[Info]:
        """Adds each row's `action_mask`, as its space's `sample` takes it."""
        masks = self._begun()[1][self._agent_rows]
        infos = [{} for _ in masks] if infos is None else infos
        if not self.encoding.continuous_actions:
            for info, mask in zip(infos, self.encoding.sampling_masks(masks), strict=True):
                info["action_mask"] = mask
        return infos

    def get_state(self) -> State:
        self._begun()
        return self._batch.get_state()

    def set_state(self, state: State) -> NDArray[np.float32]:
        if not isinstance(state, State):
            raise TypeError(f"the state is a {type(state).__name__}; give what get_state() gave")
        self._batch.set_state(state)
        return self._observe()

    def global_state(self) -> NDArray[np.float32]:
        return self._batch.global_state()

    def state_columns(self) -> list[str]:
        parts = self._batch.state_parts
        return [
            f"{part}[{row}].{column}" if part != "match" else column
            for part, rows, columns in parts
            for row in range(rows)
            for column in columns
        ]

    def state_space(self) -> spaces.Box:
        return spaces.Box(-1, 1, (len(self.state_columns()),))

    def result(self, index: int = 0) -> MatchResult | None:
        text = self._batch.result_json(self._checked(index))
        return None if text is None else msgspec.json.decode(text, type=MatchResult)

    def render(self, index: int = 0) -> NDArray[np.uint8] | None:
        if self._settings.render_mode is None:
            warnings.warn("nothing is drawn; give render_mode='rgb_array'", stacklevel=3)
            return None
        return self._batch.render(index)

    def save_replay(self, path: str | os.PathLike[str], index: int = 0) -> None:
        Path(path).write_bytes(self._batch.replay(self._checked(index)))

    def _checked(self, index: int) -> int:
        return in_range("index", index, 0, self._count - 1)
