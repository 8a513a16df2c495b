// Turns a seat's frames into scenes, remembering what comes only once: the baseline, tiles and signals.
import type { MatchEvent } from "../wire/event";
import type { Baseline, Frame, Observation } from "../wire/frame";
import { Grid } from "./grid";
import { sidesIn, type Scene, type Unit } from "./scene";
import { marksAfter, type SignalMark } from "./signal-marks";

export class FogMemory {
  baseline: Baseline | undefined;
  signalMarks: SignalMark[] = [];
  private sessionId = "";
  private grid: Grid | undefined;
  private readonly owners = new Map<number, string>();
  private ownedTiles: Scene["ownedTiles"] = new Map();

  /** `scanHeading` is that of the unit's latest scan, if it named one: frames do not say. */
  absorb(frame: Frame, scanHeading?: number): Scene | undefined {
    this.baseline = frame.arenaBaseline ?? this.baseline;
    if (!this.baseline) return undefined;
    if (!this.grid || frame.state.sessionId !== this.sessionId) {
      this.sessionId = frame.state.sessionId;
      this.grid = new Grid(this.baseline.mapWidth, this.baseline.mapHeight);
      this.owners.clear();
      this.ownedTiles = new Map();
    }
    this.learnTiles(this.grid, frame.observation);
    this.signalMarks = marksAfter(this.signalMarks, frame);
    return this.sceneOf(frame, scanHeading);
  }

  /** A frame's scene, on the map as it is remembered now. */
  sceneOf(frame: Frame, scanHeading?: number): Scene | undefined {
    if (!this.baseline || !this.grid) return undefined;
    const seen = frame.observation;
    const { modeParams, worldZones } = seen.arena;
    const zones = [...modeParams.objectives, ...worldZones].map((zone) => [zone.id, zone] as const);
    return {
      tick: frame.state.tick,
      grid: this.grid,
      sides: sidesIn(modeParams),
      stats: this.baseline.agentStats,
      params: modeParams,
      units: unitsIn(seen, this.baseline, scanHeading),
      corpses: seen.visibleCorpses,
      shots: seen.visibleProjectiles.map((shot) =>
        shot.own ? { ...shot, ownerId: frame.playerId } : shot,
      ),
      drones: seen.visibleDrones,
      objects: seen.visibleObjects,
      zones: [...new Map(zones).values()],
      ownedTiles: this.ownedTiles,
      viewerId: frame.playerId,
      signalMarks: this.signalMarks,
    };
  }

  private learnTiles(grid: Grid, { visibleTiles }: Observation): void {
    for (const tile of visibleTiles) {
      grid.set(tile.x, tile.y, tile);
      if (tile.ownerId !== undefined) this.owners.set(tile.y * grid.width + tile.x, tile.ownerId);
    }
    if (!visibleTiles.some((tile) => tile.ownerId !== undefined)) return;
    this.ownedTiles = new Map();
    for (const [index, owner] of this.owners) {
      const tiles = this.ownedTiles.get(owner) ?? [];
      tiles.push([index % grid.width, Math.floor(index / grid.width)]);
      this.ownedTiles.set(owner, tiles);
    }
  }
}

function unitsIn(seen: Observation, baseline: Baseline, scanHeading?: number): Unit[] {
  const { self } = seen;
  const { bodyRadiusMeters } = baseline.agentStats;
  const visionHeadingDegrees =
    (self.scanSecondsRemaining > 0 ? scanHeading : undefined) ?? self.torsoFacingDegrees;
  const units = new Map<string, Unit>();
  units.set(self.id, { ...self, bodyRadiusMeters, visionHeadingDegrees });
  for (const mate of seen.teammates) {
    const ownStats = {
      ...baseline.sharedStats,
      ...baseline.teamStats?.[self.team ?? ""],
      ...baseline.classes?.[mate.class ?? ""],
    };
    const radius = { bodyRadiusMeters: ownStats.bodyRadiusMeters ?? bodyRadiusMeters };
    units.set(mate.id, { ...mate, team: self.team, alive: true, ownStats, ...radius });
  }
  for (const { player } of seen.visiblePlayers) {
    units.set(player.id, { ...units.get(player.id), ...player, alive: true });
  }
  return [...units.values()];
}

/** The frame's hits and signals, told as a spectator's events would be. */
export function eventsInFrame({ observation: seen, playerId }: Frame): MatchEvent[] {
  const { position } = seen.self;
  const signals = [
    ...seen.teamSignals.map((signal) => ({ ...signal, overheardBy: [] })),
    ...(seen.interceptedSignals ?? []).map((signal) => ({ ...signal, overheardBy: [playerId] })),
  ];
  return [
    ...seen.incomingHits.map((hit) => ({ ...hit, type: "hit" as const, playerId, position })),
    ...signals.map((signal) => ({ ...signal, type: "signal" as const })),
  ];
}
