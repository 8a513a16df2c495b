"""Points on the map. `x` runs right and `y` down; 0 degrees is +x and 90 is +y."""

import math

from ._wire import Wire


class Point(Wire, frozen=True):
    """A place or a velocity, in metres."""

    x: float
    y: float

    @property
    def tile(self) -> tuple[int, int]:
        """The tile under the point."""
        return math.floor(self.x + 0.5), math.floor(self.y + 0.5)

    def distance_to(self, other: "Point") -> float:
        """The distance on the map, without height."""
        return math.hypot(other.x - self.x, other.y - self.y)

    def heading_to(self, other: "Point") -> float:
        """The heading from this point to the other, in degrees from 0 to 360."""
        return math.degrees(math.atan2(other.y - self.y, other.x - self.x)) % 360


class Position(Point, frozen=True):
    """A point with its height."""

    z: float
