"""Playing in a league: one match after another."""

import sys
import time
from queue import Empty, SimpleQueue

from ._console import say
from ._league_queue import Assignment, LeagueQueue
from ._league_seat import Ending, Lost, SeatPlayer
from ._makers import MakeBot
from ._redial import pauses
from ._verdict import verdict_line
from .errors import RefusedError
from .results import MatchResult

# A bot that is stuck does not read its stream, so the server is asked this often for the result.
_STUCK_CHECK_SECONDS = 5.0


def play_league(queue: LeagueQueue, make_bot: MakeBot, matches: int | None) -> MatchResult | None:
    """Plays until it has had enough `matches`, the season is over, or Ctrl-C."""
    league = _League(queue, make_bot)
    try:
        league.play(matches)
    except KeyboardInterrupt:
        pass
    except RefusedError as refusal:
        if refusal.code != "wrong-phase":
            raise
        say(refusal.message)
    return league.last_result


class _League:
    def __init__(self, queue: LeagueQueue, make_bot: MakeBot) -> None:
        self._queue, self._make_bot = queue, make_bot
        self.last_result: MatchResult | None = None
        self._last_session_id: str | None = None
        self._given_early: Assignment | None = None
        """The next match, if the queue gave it when asked for the seats of the one before."""

    def play(self, matches: int | None) -> None:
        played = 0
        # A match that has been given is played, even past the count: the alternative is a forfeit.
        while matches is None or played < matches or self._given_early:
            assignment, self._given_early = self._given_early or self._next_match(), None
            self._play_match(assignment)
            played += 1

    def _next_match(self) -> Assignment:
        delays = pauses()
        while True:
            assignment = self._queue.ask()
            # A stream may tell of a match's end before the queue knows of it.
            if assignment.session_id == self._last_session_id:
                time.sleep(next(delays))
            elif assignment.seats:
                return assignment

    def _play_match(self, assignment: Assignment) -> None:
        endings: SimpleQueue[Ending] = SimpleQueue()
        players = [
            SeatPlayer(seat, self._make_bot, self._queue, endings.put) for seat in assignment.seats
        ]
        try:
            for player in players:
                player.start()
            result = self._await_result(assignment, players, endings)
        except (KeyboardInterrupt, SystemExit):
            for player in players:
                player.stop()
            self._queue.try_to_leave(assignment.seats)
            raise
        except RefusedError as refusal:
            if refusal.code == "wrong-phase":
                self._report(assignment, self._queue.result_of(assignment))
            raise
        finally:
            for player in players:
                player.stop()
        self._report(assignment, result)

    def _await_result(
        self, assignment: Assignment, players: list[SeatPlayer], endings: SimpleQueue[Ending]
    ) -> MatchResult | None:
        """Waits for every seat's thread, and starts again one that has lost its stream."""
        result: MatchResult | None = None
        playing, delays, told = len(assignment.seats), pauses(), ""
        while playing:
            try:
                ending = endings.get(timeout=_STUCK_CHECK_SECONDS)
            except Empty:
                thinking = [player for player in players if player.is_thinking()]
                if result and len(thinking) == playing:
                    for player in thinking:
                        player.abandon()
                    break
                if thinking:
                    result = result or self._queue.result_of(assignment)
                continue
            match ending:
                case BaseException() as error:
                    raise error
                case MatchResult() as ended:
                    result = ended
                case Lost(player) if result:
                    player.finish(result)
                case Lost(player, cause):
                    if str(cause) != told:
                        told = str(cause)
                        say(f"lost a seat's stream ({cause}); asking the queue again")
                    time.sleep(next(delays))
                    # The result comes first, since the queue would begin another match.
                    result = self._queue.result_of(assignment)
                    if not result and self._is_in_play(assignment):
                        player.start()
                        continue
                    if not (result := result or self._queue.result_of(assignment)):
                        return None
                    player.finish(result)
            playing -= 1
        return result

    def _is_in_play(self, assignment: Assignment) -> bool:
        current = self._queue.ask()
        if current.session_id == assignment.session_id:
            return True
        self._given_early = current if current.seats else None
        return False

    def _report(self, assignment: Assignment, result: MatchResult | None) -> None:
        self._last_session_id, self.last_result = assignment.session_id, result
        say(verdict_line(assignment, result), sys.stdout)
