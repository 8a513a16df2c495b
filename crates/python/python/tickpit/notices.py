"""The lines of `events` as data. docs/protocol.md lists each type with its fields."""

from ._wire import Wire


class Notice(Wire, frozen=True):
    """Fields that its `type` does not have are None. A later server may add types."""

    type: str
    text: str
    absorbed: float | None = None
    amount: float | None = None
    attacker_id: str | None = None
    briefing: str | None = None
    bytes_per_second: int | None = None
    count: int | None = None
    destroyed: bool | None = None
    drone_id: str | None = None
    executes_remaining: int | None = None
    list: str | None = None
    meters: float | None = None
    name: str | None = None
    objective: str | None = None
    order: int | None = None
    player_count: int | None = None
    player_id: str | None = None
    reason: str | None = None
    seconds: float | None = None
    side: str | None = None
    source_id: str | None = None
    speed_meters_per_second: float | None = None
    stage: int | None = None
    stage_count: int | None = None
    state: str | None = None
    still_awaited: bool | None = None
    stun_executes: int | None = None
    target_id: str | None = None
    team: str | None = None
    tether: str | None = None
    tick: int | None = None
    turn: int | None = None
    withdrew: bool | None = None
