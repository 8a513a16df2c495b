"""Seats that a caller's own policy plays, such as a frozen copy of the learner."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._encoding import Encoding, Flags


@dataclass(frozen=True, eq=False)
class Opponent:
    """A policy for `bots`, with how to call it. A bare function is called once for each seat."""

    policy: Callable[..., ArrayLike]
    _: KW_ONLY
    batched: bool = False
    """It takes all its seats in one call, along the first axis, and returns a row for each."""
    masked: bool = False
    """It takes the action mask as a second argument."""

    def act(
        self, encoding: Encoding, observations: NDArray[np.float32], masks: Flags
    ) -> NDArray[np.float64]:
        """A row of action for each row of observation."""
        if self.batched:
            actions = self._call(encoding.batched(observations), masks)
            return encoding.checked_actions(actions, len(masks))
        seats = zip(encoding.by_agent(observations), masks, strict=True)
        return np.stack([encoding.checked_actions(self._call(*seat)) for seat in seats])

    def _call(self, observation: object, mask: Flags) -> ArrayLike:
        return self.policy(observation, mask) if self.masked else self.policy(observation)
