"""What a player sends. docs/rules.md says what each action does, and its defaults and limits."""

from collections.abc import Sequence
from typing import Literal

from msgspec import field

from ._wire import Wire
from .space import Point


class Action(Wire, frozen=True, tag=str.lower):
    """The base of all actions."""


class Move(Action, frozen=True):
    """Drives along a heading or through up to 32 waypoints. Speed 0 stops, and needs neither."""

    heading_degrees: float | None = None
    speed_meters_per_second: float | None = None
    duration_seconds: float | None = None
    waypoints: Sequence[Point] | None = None


class Aim(Action, frozen=True):
    """Turns the torso, and with it the eyes and the weapon."""

    heading_degrees: float


class Scan(Action, frozen=True):
    """Replaces the passive arc of vision for a while."""

    arc_degrees: float | None = None
    range_meters: float | None = None
    duration_seconds: float | None = None
    heading_degrees: float | None = None


class Project(Action, frozen=True):
    """Fires along the torso."""

    energy_amount: float


class Defend(Action, frozen=True):
    """Raises a shield."""

    energy_amount: float
    duration_seconds: float | None = None


class Siphon(Action, frozen=True):
    """Draws energy from a unit or an energy cell nearby."""

    target_id: str
    energy_amount: float


class Recover(Action, frozen=True):
    """Stops, and regains energy."""


class Tow(Action, frozen=True):
    """Ropes a corpse or an object."""

    target_id: str


class Hack(Action, frozen=True):
    """Taps a corpse for its team's signals."""

    target_id: str


class Release(Action, frozen=True):
    """Ends a tow, a hack, or both."""

    what: Literal["tow", "hack"] | None = None


class Signal(Action, frozen=True):
    """Sends a message to each living teammate."""

    message: str
    position: Point | None = None


class Drone(Action, frozen=True):
    """Launches a drone, or redirects the one named."""

    target: Point
    drone_id: str | None = None


class Kick(Action, frozen=True):
    """Kicks the ball, in football."""

    heading_degrees: float
    power: float | None = None


class Wait(Action, frozen=True):
    """Does nothing, and counts as an execute."""


class Withdraw(Action, frozen=True):
    """Leaves the match for good."""


class DebugLine(Wire, frozen=True):
    start: Point = field(name="from")
    end: Point = field(name="to")
    color: str | None = None


class DebugCircle(Wire, frozen=True):
    center: Point
    radius_meters: float
    color: str | None = None


class Debug(Wire, frozen=True):
    """Text, up to 32 lines and up to 16 circles for the viewer to draw. A colour is `#rrggbb`."""

    text: str | None = None
    lines: Sequence[DebugLine] = ()
    circles: Sequence[DebugCircle] = ()


class Command(Wire, frozen=True):
    """One to eight actions, no two of one type, with a drawing."""

    actions: Sequence[Action]
    debug: Debug | None = None


AnyAction = (
    Move
    | Aim
    | Scan
    | Project
    | Defend
    | Siphon
    | Recover
    | Tow
    | Hack
    | Release
    | Signal
    | Drone
    | Kick
    | Wait
    | Withdraw
)
