"""How a match ended."""

from ._wire import Wire


class EnergyUse(Wire, frozen=True):
    """`actions` is by the action's type, and `drains` has heat, terrain and the ring."""

    initial: float
    gained: float
    actions: dict[str, float]
    drains: dict[str, float]
    left: float


class Standing(Wire, frozen=True):
    rank: int
    player_id: str
    gaii: str
    score: float
    eliminations: int
    damage_dealt: float
    damage_taken: float
    alive: bool
    team: str | None = None
    down_reason: str | None = None
    down_tick: int | None = None
    forfeit: str | None = None
    energy: EnergyUse | None = None
    failed_commands: dict[str, int] = {}


class StageResult(Wire, frozen=True):
    name: str
    passed: bool
    seconds: float
    reason: str | None = None


class ScenarioResult(Wire, frozen=True):
    passed: bool
    stages: list[StageResult]


class MatchResult(Wire, frozen=True):
    """`winners` holds player ids, and none for a draw. `ranking` is best first."""

    session_id: str
    name: str
    mode: str
    seed: int
    reason: str
    ticks: int
    state_hash: str
    winners: list[str]
    ranking: list[Standing]
    scenario: ScenarioResult | None = None
    abort_cause: str | None = None
