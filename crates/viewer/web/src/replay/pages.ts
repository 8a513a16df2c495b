// What the server simulates of a replay, a unit's frames or its stage, fetched a page at a time.
import { call, isOutage, RETRY_MS, sentenceOf } from "../net/api";
import type { Playback } from "./playback";
import { countUpTo } from "./view-track";

const KEPT_PAGES = 6;

/** Where a replay's `/frames` and `/stage` are, and the token that opened it. */
export interface Rerun {
  path: string;
  token: string | undefined;
}

export interface Page<Item> {
  items: Item[];
  firstTick: number;
  nextTick: number;
}

export interface Place<Item> {
  page: Page<Item>;
  index: number;
}

export interface Trouble {
  isLost?: boolean;
  refusal?: string;
}

interface Options<Item> {
  /** With its query, which lacks only the tick. */
  path: string;
  token: string | undefined;
  /** The reply's field that has the items. */
  list: string;
  tickOf: (item: Item) => number;
  onTrouble: (trouble: Trouble) => void;
}

export class Pages<Item> {
  private pages: Page<Item>[] = [];
  private isAsking = false;
  private failure: { atMs: number; refusedTick: number | undefined } | undefined;

  constructor(
    private readonly playback: Playback,
    private readonly options: Options<Item>,
  ) {}

  /** Moves the replay on, unless it waits for a page, and returns the item that is due. */
  advance(seconds: number): Place<Item> | undefined {
    const { playback } = this;
    const isRefused = this.failure?.refusedTick !== undefined;
    playback.advance(isRefused || this.pageAt(playback.tick) ? seconds : 0);
    const page = this.pageAt(playback.tick);
    if (!page) {
      this.ask(Math.floor(playback.tick));
      return undefined;
    }
    if (playback.isPlaying && page.nextTick < Infinity && !this.pageAt(page.nextTick)) {
      this.ask(page.nextTick);
    }
    return { page, index: countUpTo(page.items, playback.tick, this.options.tickOf) - 1 };
  }

  after({ page, index }: Place<Item>): Item | undefined {
    return page.items[index + 1] ?? this.pageAt(page.nextTick)?.items[0];
  }

  /** Pages may overlap. The oldest is taken, so that a new one does not cut in. */
  private pageAt(tick: number): Page<Item> | undefined {
    return this.pages.find(({ firstTick, nextTick }) => firstTick <= tick && tick < nextTick);
  }

  /** One request at a time, so that scrubbing asks only for where it has got to. */
  private ask(tick: number): void {
    const { path, token, list, tickOf, onTrouble } = this.options;
    const { atMs = -Infinity, refusedTick } = this.failure ?? {};
    if (this.isAsking || tick === refusedTick || performance.now() < atMs + RETRY_MS) return;
    this.isAsking = true;
    call<Record<string, unknown>>(`${path}&tick=${tick}`, { token })
      .then((reply) => {
        const items = reply[list] as [Item, ...Item[]];
        const nextTick = (reply.nextTick as number | undefined) ?? Infinity;
        const page = { items, firstTick: tickOf(items[0]), nextTick };
        this.pages = [...this.pages.slice(1 - KEPT_PAGES), page];
        this.failure = undefined;
        onTrouble({});
      })
      .catch((error: unknown) => {
        const isLost = isOutage(error);
        this.failure = { atMs: performance.now(), refusedTick: isLost ? undefined : tick };
        onTrouble(isLost ? { isLost } : { refusal: sentenceOf(error) });
      })
      .finally(() => (this.isAsking = false));
  }
}
