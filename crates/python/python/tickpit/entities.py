"""The things that a unit can see."""

from msgspec import field

from ._wire import Wire
from .space import Point, Position


class Tile(Wire, frozen=True):
    """A tile as the unit last saw it."""

    x: int
    y: int
    terrain: str
    blocks_movement: bool
    elevation_meters: float = 0.0
    owner_id: str | None = None


class Player(Wire, frozen=True):
    id: str
    gaii: str
    position: Position
    velocity: Point
    movement_facing_degrees: float
    torso_facing_degrees: float
    body_radius_meters: float
    shielded: bool
    team: str | None = None
    towing_id: str | None = None
    class_name: str | None = field(default=None, name="class")


class VisiblePlayer(Wire, frozen=True):
    distance_meters: float
    bearing_degrees: float
    player: Player


class Teammate(Wire, frozen=True):
    id: str
    gaii: str
    position: Position
    torso_facing_degrees: float
    energy_reserve: float
    class_name: str | None = field(default=None, name="class")


class VisibleCorpse(Wire, frozen=True):
    id: str
    position: Position
    body_radius_meters: float
    team: str | None = None
    towed_by_id: str | None = None


class VisibleProjectile(Wire, frozen=True):
    id: str
    position: Position
    velocity: Point
    own: bool


class VisibleDrone(Wire, frozen=True):
    id: str
    owner_id: str
    position: Position
    velocity: Point


class VisibleObject(Wire, frozen=True):
    id: str
    kind: str
    position: Position
    velocity: Point
    radius_meters: float
    mass_kg: float
    towable: bool
    towed_by_id: str | None = None
    energy: float | None = None
    team: str | None = None


class Zone(Wire, frozen=True):
    id: str
    kind: str
    position: Position
    radius_meters: float
    team: str | None = None
    order: int | None = None
    holder: str | None = None
    contested: bool | None = None
