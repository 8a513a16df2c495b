"""One step of a batch, and its `info` in each form that an environment gives it."""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _native
from ._encoding import Flags

Info: TypeAlias = dict[str, Any]

_TERMS, _SLOTS = _native.REWARD_TERMS, _native.OUTCOME_SLOTS
_OUTCOMES = ["", *_native.OUTCOMES]
_OUTCOME_ARRAY = np.array(_OUTCOMES, object)


@cache
def _named_outcomes(*codes: int) -> dict[str, str]:
    return {slot: _OUTCOMES[code] for slot, code in zip(_SLOTS, codes, strict=True) if code}


@cache
def _all_true(rows: int) -> Flags:
    return np.ones(rows, np.bool_)


def every_row(rows: int) -> Flags:
    """Gymnasium's mask for a key that all rows have. A copy is quicker than `np.ones`."""
    return _all_true(rows).copy()


class Ending(NamedTuple):
    row: int
    is_success: bool
    reason: str
    seed: int
    observation: NDArray[np.float32] | None
    """Its last one, if the step has begun another episode."""


class Step(NamedTuple):
    """Each array has a row for each agent."""

    observations: NDArray[np.float32]
    rewards: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    active: Flags
    terms: NDArray[np.float64]
    outcomes: NDArray[np.uint8]
    endings: list[Ending]

    def infos(self) -> list[Info]:
        """A dict for each row."""
        infos: list[Info] = [
            {
                "reward_terms": dict(zip(_TERMS, terms, strict=False)),
                "outcomes": _named_outcomes(*codes).copy(),
            }
            for terms, codes in zip(self.terms.tolist(), self.outcomes.tolist(), strict=True)
        ]
        for row, is_success, reason, seed, _ in self.endings:
            infos[row].update(is_success=is_success, reason=reason, seed=seed)
        return infos

    def batched_info(self) -> Info:
        """Arrays, and beside each key Gymnasium's mask of the rows that have it."""
        rows = len(self.active)
        terms = dict(zip(_TERMS, self.terms.T, strict=False))
        outcomes = dict(zip(_SLOTS, _OUTCOME_ARRAY.take(self.outcomes.T), strict=False))
        outcomes.update(zip(_MASKED_SLOTS, self.outcomes.T > 0, strict=False))
        terms.update(dict.fromkeys(_MASKED_TERMS, self.active))
        info: Info = {"active": self.active.copy(), "_active": every_row(rows)}
        info.update(reward_terms=terms, _reward_terms=self.active)
        info.update(outcomes=outcomes, _outcomes=self.active)
        for key, kind in _ENDING_KEYS if self.endings else ():
            info[key], info[f"_{key}"] = np.zeros(rows, kind), self.terminated | self.truncated
            for ending in self.endings:
                info[key][ending.row] = getattr(ending, key)
        return info


_MASKED_TERMS = [f"_{term}" for term in _TERMS]
_MASKED_SLOTS = [f"_{slot}" for slot in _SLOTS]
_ENDING_KEYS = [("is_success", np.bool_), ("reason", np.object_), ("seed", np.uint64)]
