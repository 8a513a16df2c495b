"""The constants of a match. docs/rules.md explains each."""

from ._wire import Wire


class AgentStats(Wire, frozen=True):
    body_radius_meters: float
    mass_kg: float
    max_energy: float
    max_speed_meters_per_second: float
    max_acceleration: float
    drag: float
    motor_energy_cost: float
    motor_heat_factor: float
    motor_cooling_rate: float
    motor_safe_heat: float
    motor_critical_heat: float
    motor_heat_damage_rate: float
    max_aim_degrees_per_second: float
    aim_energy_cost: float
    aim_heat_factor: float
    aim_cooling_rate: float
    aim_safe_heat: float
    aim_critical_heat: float
    aim_heat_damage_rate: float
    max_sight_range_meters: float
    project_max_energy: float
    project_damage_factor: float
    projectile_speed_meters_per_second: float
    projectile_range_meters: float
    project_cooldown_seconds: float
    project_overheat_threshold: float
    project_cooling_rate: float
    wall_stun_speed_meters_per_second: float
    defend_factor: float
    siphon_range_meters: float
    recover_rate: float
    hack_range_meters: float
    max_drones: int


class TowParams(Wire, frozen=True):
    attach_range_meters: float
    rope_length_meters: float
    speed_factor: float
    energy_cost_per_second: float
    max_mass_kg: float


class Boundary(Wire, frozen=True):
    """The outer ring of wall: `min` and `max` are its outer edge, and `safe` its inner face."""

    type: str
    penalty: str
    min_x: float
    max_x: float
    min_y: float
    max_y: float
    safe_min_x: float
    safe_max_x: float
    safe_min_y: float
    safe_max_y: float


class Baseline(Wire, frozen=True):
    ruleset: str
    map_width: int
    map_height: int
    clock: str
    tick_rate: int
    agent_stats: AgentStats
    tow_params: TowParams
    boundary: Boundary
    turn_seconds: float | None = None
    time_bank_seconds: float | None = None
    time_increment_seconds: float | None = None
    shared_stats: AgentStats | None = None
    team_stats: dict[str, dict[str, float]] = {}
    classes: dict[str, dict[str, float]] = {}
