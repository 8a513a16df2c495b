"""The map as a player's frames have shown it, and paths over it."""

from collections.abc import Iterable, Iterator, Mapping

from . import _native
from .entities import Tile
from .space import Point


class KnownMap(Mapping[tuple[int, int], Tile]):
    """Each tile that the unit has seen, by `(x, y)`, as it last saw it."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self._tiles: dict[tuple[int, int], Tile] = {}
        self._native_map = _native.KnownMap(width, height)

    def __getitem__(self, tile: tuple[int, int]) -> Tile:
        return self._tiles[tile]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return iter(self._tiles)

    def __len__(self) -> int:
        return len(self._tiles)

    def learn(self, tiles: Iterable[Tile]) -> None:
        """Adds tiles. A client does this for every frame."""
        for tile in tiles:
            self._tiles[tile.x, tile.y] = tile
            self._native_map.learn(tile.x, tile.y, tile.terrain, tile.elevation_meters)

    def find_path(self, start: Point, goal: Point, *, unseen: bool = True) -> list[Point] | None:
        """Waypoints on tile centres from `start` to the tile of `goal`, or None if there is no way.

        The path avoids walls, gaps and ledges, and shuns hazards, drops and slow ground. It knows
        nothing of bodies. Unseen tiles count as floor, unless `unseen` is false, so look where you
        go and plan again as you learn.
        """
        corners = self._native_map.find_path((start.x, start.y), (goal.x, goal.y), unseen)
        return None if corners is None else [Point(x, y) for x, y in corners]
