"""Paths over small drawn maps."""

import math

import pytest
from tickpit import KnownMap, Point
from tickpit.entities import Tile

GROUNDS = {
    **dict.fromkeys(".SG", ("floor", 0)),
    **{"#": ("wall", 0), "_": ("gap", 0), "!": ("hazard", 0)},
    **{"a": ("ramp", 0.5), "1": ("elevated-platform", 1)},
}


def path(*rows: str, unseen: bool = True) -> list[tuple[int, int]] | None:
    """From `S` to `G`. The rows get an unseen rim, and `?` is unseen too."""
    known, places = KnownMap(len(rows[0]) + 2, len(rows) + 2), {}
    for y, row in enumerate(rows, 1):
        for x, glyph in enumerate(row, 1):
            places[glyph] = Point(x, y)
            if glyph != "?":
                terrain, height = GROUNDS[glyph]
                known.learn([Tile(x, y, terrain, terrain == "wall", height)])
    found = known.find_path(places["S"], places["G"], unseen=unseen)
    return found and [point.tile for point in found]


def test_a_straight_run_is_its_first_tile_and_its_last() -> None:
    assert path("S....G") == [(2, 1), (6, 1)]


@pytest.mark.parametrize("obstacle", "#_1")
def test_it_goes_round_an_obstacle_and_cuts_no_corner(obstacle: str) -> None:
    assert path(f"S{obstacle}G") is None
    assert path(f"S{obstacle}G", "...") == [(1, 2), (3, 2), (3, 1)]


def test_it_climbs_by_half_metres_and_drops_only_if_it_must() -> None:
    assert path("Sa1G") == [(2, 1), (4, 1)]
    assert path("Sa1G", "##a.") == [(2, 1), (3, 1), (3, 2), (4, 2), (4, 1)]


def test_it_crosses_a_hazard_only_if_it_must() -> None:
    assert path("S!G") == [(2, 1), (3, 1)]
    assert path("S!G", "...") == [(1, 2), (3, 2), (3, 1)]


def test_unseen_tiles_are_floor_unless_refused() -> None:
    assert path("S?G") == [(2, 1), (3, 1)]
    assert path("S?G", unseen=False) is None


def test_points_off_the_map_have_no_path() -> None:
    known = KnownMap(9, 9)
    assert known.find_path(Point(1, 1), Point(1e300, -1e300)) is None
    assert known.find_path(Point(-1e300, 1e300), Point(1, 1)) is None
    with pytest.raises(ValueError, match="give finite points"):
        known.find_path(Point(1, 1), Point(math.nan, 1))
