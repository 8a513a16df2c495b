"""Who won a league's match, by the server's rule."""

from ._league_queue import Assignment
from .results import MatchResult, Standing


def verdict_line(assignment: Assignment, result: MatchResult | None) -> str:
    """Such as `won against bob (rated)`."""
    against = f"against {assignment.opponent} ({assignment.kind})"
    if not result:
        return f"no result {against}"
    ids = {seat.player_id for seat in assignment.seats}
    own = [each for each in result.ranking if each.player_id in ids]
    # An arena may seat house bots of its own, which are of neither side.
    theirs = [each for each in result.ranking if _side_of(each.gaii) == assignment.opponent]
    if reason := _forfeit(own):
        return f"lost {against}: it forfeited: {reason}"
    if reason := _forfeit(theirs):
        return f"won {against}: {assignment.opponent} forfeited: {reason}"
    if result.reason == "aborted" or not (own and theirs):
        return f"no result {against}"
    if own[0].rank == theirs[0].rank or not result.winners:
        return f"drew {against}"
    return f"{'won' if own[0].rank < theirs[0].rank else 'lost'} {against}"


def _side_of(gaii: str) -> str:
    """`ada` for both `ada` and `ada #2`."""
    return gaii.partition("#")[0].rstrip()


def _forfeit(side: list[Standing]) -> str | None:
    return next((each.forfeit for each in side if each.forfeit), None)
