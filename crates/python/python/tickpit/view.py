"""A frame, with what earlier frames have left behind."""

from dataclasses import dataclass

from .baseline import Baseline
from .frames import Frame, Observation, OwnUnit, State
from .known_map import KnownMap


@dataclass(frozen=True, slots=True)
class View:
    frame: Frame
    baseline: Baseline
    map: KnownMap
    """One map serves all the views of a match, and goes on learning."""
    can_act: bool
    """The match is live, the unit is up, and on the lockstep clock this turn is unanswered."""

    @property
    def state(self) -> State:
        return self.frame.state

    @property
    def observation(self) -> Observation:
        return self.frame.observation

    @property
    def me(self) -> OwnUnit:
        return self.frame.observation.me
