"""The frame: all that a player is told at one moment. docs/protocol.md explains each field."""

from typing import Any, Literal

from msgspec import field

from ._wire import Wire
from .baseline import Baseline
from .entities import (
    Teammate,
    Tile,
    VisibleCorpse,
    VisibleDrone,
    VisibleObject,
    VisiblePlayer,
    VisibleProjectile,
    Zone,
)
from .feedback import ActionResult, Capabilities, Contacts, IncomingHit, ReceivedSignal
from .notices import Notice
from .space import Point, Position


class State(Wire, frozen=True):
    phase: Literal["lobby", "live", "paused", "ended"]
    generation: int
    session_id: str
    tick: int
    time_seconds: float
    turn: int | None = None
    awaiting_you: bool | None = None
    frame_id: int | None = None
    time_bank_seconds: float | None = None


class OwnUnit(Wire, frozen=True):
    id: str
    gaii: str
    alive: bool
    position: Position
    velocity: Point
    grounded: bool
    movement_facing_degrees: float
    torso_facing_degrees: float
    vision_arc_degrees: float
    vision_range_meters: float
    resolved_max_sight_range_meters: float
    scan_seconds_remaining: float
    energy_reserve: float
    shield_energy: float
    project_heat: float
    overheated: bool
    full_stun_executes_remaining: int
    stun_executes_remaining: int
    recovering: bool
    team: str | None = None
    towing_id: str | None = None
    hacking_corpse_id: str | None = None
    respawn_seconds_remaining: float | None = None
    respawns_remaining: int | None = None
    class_name: str | None = field(default=None, name="class")


class Stage(Wire, frozen=True):
    stage: int
    stage_count: int
    name: str
    briefing: str
    objective: str
    seconds_remaining: float = 0.0
    warning: str | None = None


class Ring(Wire, frozen=True):
    """Outside it a unit loses energy, and cannot regain any."""

    position: Point
    radius_meters: float
    end_radius_meters: float
    starts_in_seconds: float
    ends_in_seconds: float
    drain_per_second: float


class FlagStatus(Wire, frozen=True):
    id: str
    team: str
    state: Literal["home", "taken", "dropped"]
    returns_in_seconds: float | None = None


class ModeParams(Wire, frozen=True):
    mode: str
    time_limit_seconds: float
    time_remaining_seconds: float
    alive_count: int
    scores: dict[str, float]
    objectives: list[Zone]
    side_scores: dict[str, float] = {}
    team_scores: dict[str, float] | None = None
    team_progress: dict[str, float] | None = None
    team_tile_counts: dict[str, int] | None = None
    target_seconds: float | None = None
    target_score: int | None = None
    next_checkpoint_order: int | None = None
    incapacitation: str | None = None
    respawn_delay_seconds: float | None = None
    scenario: Stage | None = None
    win_condition: dict[str, Any] | None = None
    lose_condition: dict[str, Any] | None = None
    ring: Ring | None = None
    flags: list[FlagStatus] = []
    beacon_seconds: float | None = None


class ArenaView(Wire, frozen=True):
    allowed_actions: list[str]
    mode_params: ModeParams
    world_zones: list[Zone]


class Observation(Wire, frozen=True, kw_only=True):
    """`me` is the protocol's `self`, and `visible_tiles` has only what is new or has changed."""

    me: OwnUnit = field(name="self")
    arena: ArenaView
    visible_tiles: list[Tile]
    visible_players: list[VisiblePlayer]
    visible_corpses: list[VisibleCorpse]
    visible_projectiles: list[VisibleProjectile]
    visible_drones: list[VisibleDrone]
    visible_objects: list[VisibleObject]
    teammates: list[Teammate]
    action_results: list[ActionResult]
    earlier_action_results: list[ActionResult] = []
    events: list[str]
    notices: list[Notice] = []
    incoming_hits: list[IncomingHit]
    team_signals: list[ReceivedSignal]
    intercepted_signals: list[ReceivedSignal] = []
    contacts: Contacts
    capabilities: Capabilities


class Frame(Wire, frozen=True):
    gaii: str
    player_id: str
    arena_baseline_revision: str
    state: State
    observation: Observation
    arena_baseline: Baseline | None = None
