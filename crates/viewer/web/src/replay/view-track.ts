// A replay's view track: what a spectator saw, at any tick.
import { Grid } from "../scene/grid";
import { sceneOfWorld, type Scene } from "../scene/scene";
import type { MatchEvent } from "../wire/event";
import type * as wire from "../wire/world";
import { withSideScores, type RecordedParams } from "./side-scores";

/** The file has a whole state only each minute. Keeping more makes scrubbing quick. */
const CHECKPOINT_VIEWS = 60;

/** More would not show on a timeline as wide as a screen. */
const MOST_SAMPLES = 800;

type Json = Record<string, unknown>;

interface View {
  tick: number;
  state?: Json;
  patch?: Json;
  events?: object[];
}

/** The `world`, with each list made an object by id. */
interface TrackState {
  map: wire.MapView;
  modeParams: RecordedParams;
  units: Record<string, wire.UnitView>;
  corpses: Record<string, wire.Corpse>;
  projectiles: Record<string, wire.World["projectiles"][number]>;
  drones: Record<string, wire.Drone>;
  objects: Record<string, wire.ArenaObject>;
  zones: Record<string, wire.Zone>;
}

export interface Sample {
  tick: number;
  units: Partial<TrackState["units"]> | undefined;
}

const isObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** RFC 7386. It leaves `target` as it was, and shares with it all that did not change. */
function merged(target: unknown, patch: Json): Json {
  const result = isObject(target) ? { ...target } : {};
  for (const [key, change] of Object.entries(patch)) {
    if (change === null) Reflect.deleteProperty(result, key);
    else result[key] = isObject(change) ? merged(result[key], change) : change;
  }
  return result;
}

/** Owned tiles are kept apart: copying them all at each step would cost more than all the rest. */
function parseView(line: string) {
  const { view } = JSON.parse(line) as { view: View };
  const { ownedTiles, ...change } = view.state ?? view.patch ?? {};
  const apply = (state: Json) => (view.state ? change : merged(state, change));
  return { view, apply, ownedTiles: (ownedTiles ?? {}) as Record<string, string> };
}

/** How many of the items, which are in order, come at or before `value`. */
export function countUpTo<Item>(items: Item[], value: number, key: (item: Item) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (key(items[middle] as Item) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

const byNumber = new Intl.Collator("en", { numeric: true }).compare;

export class ViewTrack {
  readonly events: MatchEvent[] = [];
  /** Lines stay text until they are played, which takes a fraction of the memory. */
  private readonly views: { tick: number; line: string; stats: wire.AgentStats }[] = [];
  /** The units as they were at every `sampledViews`-th view. */
  private samples: Sample[] = [];
  private sampledViews = 1;
  private readonly checkpoints: Json[] = [];
  private readonly claims: { index: number; tile: string; owner: string }[] = [];
  private cursor = { index: -1, state: {} as Json };
  private readonly grids = new WeakMap<string[], Grid>();
  private owned = { count: 0, tiles: {} as NonNullable<wire.World["ownedTiles"]> };
  private recent: { index: number; scene: Scene }[] = [];

  get isEmpty(): boolean {
    return this.views.length === 0;
  }

  get lastTick(): number {
    return this.views.at(-1)?.tick ?? 0;
  }

  add(line: string, stats: wire.AgentStats): void {
    const { view, apply, ownedTiles } = parseView(line);
    const { tick } = view;
    if (!Number.isInteger(tick) || tick < this.lastTick) throw new Error("a view is out of order");
    const index = this.views.push({ tick, line, stats }) - 1;
    this.cursor = { index, state: apply(this.cursor.state) };
    if (index % CHECKPOINT_VIEWS === 0) this.checkpoints.push(this.cursor.state);
    if (index % this.sampledViews === 0) this.sample(tick);
    for (const [tile, owner] of Object.entries(ownedTiles))
      this.claims.push({ index, tile, owner });
    for (const event of view.events ?? []) this.events.push({ ...event, tick } as MatchEvent);
  }

  /** The units at even spaces through the match, and at its end. */
  get history(): Sample[] {
    const { units } = this.state(this.views.length - 1) as unknown as TrackState;
    return [...this.samples, { tick: this.lastTick, units }];
  }

  private sample(tick: number): void {
    this.samples.push({ tick, units: this.cursor.state.units as Sample["units"] });
    if (this.samples.length <= MOST_SAMPLES) return;
    this.samples = this.samples.filter((_, index) => index % 2 === 0);
    this.sampledViews *= 2;
  }

  /** The last scene at or before the tick, and the one after it. */
  around(tick: number): [Scene, Scene | undefined] {
    const index = Math.max(0, countUpTo(this.views, tick, (view) => view.tick) - 1);
    const scene = this.scene(index);
    return [scene, index + 1 < this.views.length ? this.scene(index + 1) : undefined];
  }

  private scene(index: number): Scene {
    const kept = this.recent.find((entry) => entry.index === index);
    if (kept) return kept.scene;
    const view = this.views[index];
    if (!view) throw new Error("The view track is empty.");
    const state = this.state(index) as unknown as TrackState;
    const grid = this.grids.get(state.map.rows) ?? Grid.of(state.map);
    this.grids.set(state.map.rows, grid);
    const units = Object.values(state.units).sort((a, b) => byNumber(a.id, b.id));
    const world = {
      modeParams: withSideScores(state.modeParams, units),
      units,
      corpses: Object.values(state.corpses),
      projectiles: Object.values(state.projectiles),
      drones: Object.values(state.drones),
      objects: Object.values(state.objects),
      zones: Object.values(state.zones),
      ownedTiles: this.ownedTiles(index),
    };
    const scene = sceneOfWorld(world, view.tick, grid, view.stats);
    this.recent = [...this.recent.slice(-2), { index, scene }];
    return scene;
  }

  private state(index: number): Json {
    const checkpoint = Math.floor(index / CHECKPOINT_VIEWS);
    if (this.cursor.index > index || this.cursor.index < checkpoint * CHECKPOINT_VIEWS) {
      const state = this.checkpoints[checkpoint] ?? {};
      this.cursor = { index: checkpoint * CHECKPOINT_VIEWS, state };
    }
    let { state } = this.cursor;
    for (const { line } of this.views.slice(this.cursor.index + 1, index + 1)) {
      state = parseView(line).apply(state);
    }
    this.cursor = { index, state };
    return state;
  }

  private ownedTiles(index: number) {
    const count = countUpTo(this.claims, index, (claim) => claim.index);
    if (count !== this.owned.count) {
      const owners = new Map(this.claims.slice(0, count).map(({ tile, owner }) => [tile, owner]));
      const tiles = new Map<string, [number, number][]>();
      for (const [tile, owner] of owners) {
        const held = tiles.get(owner) ?? [];
        held.push(tile.split(",").map(Number) as [number, number]);
        tiles.set(owner, held);
      }
      this.owned = { count, tiles: Object.fromEntries(tiles) };
    }
    return this.owned.tiles;
  }
}
