"""What a unit learns of its own commands, its body, and what is sent or done to it."""

from ._wire import Wire
from .space import Point


class ActuatorFeedback(Wire, frozen=True):
    status: str
    requested: float
    achieved: float
    blocked: bool
    blocked_by: str | None = None


class ActionResult(Wire, frozen=True):
    command_id: str
    type: str
    success: bool
    outcome: str
    energy_cost: float
    message: str | None = None
    actuator_feedback: ActuatorFeedback | None = None


class Capabilities(Wire, frozen=True):
    movement: ActuatorFeedback
    aim: ActuatorFeedback
    body: ActuatorFeedback
    combat: ActuatorFeedback


class ContactPoint(Wire, frozen=True):
    kind: str
    normal_degrees: float
    id: str | None = None


class Contacts(Wire, frozen=True):
    touching: bool
    grounded: bool
    points: list[ContactPoint]


class IncomingHit(Wire, frozen=True):
    tick: int
    damage: float
    absorbed: float
    from_bearing_degrees: float
    attacker_id: str | None = None


class ReceivedSignal(Wire, frozen=True):
    from_id: str
    tick: int
    message: str
    position: Point | None = None
