"""Finds its way to each objective, and shoots what it meets. Needs the `tickpit` package."""

from itertools import pairwise

import tickpit
from tickpit import Aim, Command, Debug, DebugLine, Move, Point, Project


class Pathfinder(tickpit.Bot):
    def act(self, view: tickpit.View) -> tickpit.Decision:
        here = view.me.position
        for seen in view.observation.visible_players:
            is_enemy = view.me.team is None or seen.player.team != view.me.team
            if is_enemy and seen.distance_meters < 6:
                return [Aim(seen.bearing_degrees), Project(10)]
        objectives = view.observation.arena.mode_params.objectives
        goal = objectives[0].position if objectives else Point(view.map.width / 2, 1)
        path = view.map.find_path(here, goal)
        if path is None:
            return None
        move = Move(waypoints=path[:32], speed_meters_per_second=2.5)
        lines = [DebugLine(start, end) for start, end in pairwise([here, *path[:32]])]
        return Command([move, Aim(here.heading_to(path[0]))], Debug(lines=lines))


if __name__ == "__main__":
    tickpit.main(Pathfinder())
