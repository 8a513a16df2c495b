// The messages of `A/stage`. Space is Y up: the arena's (x, y, z) is [x, z, y].
import type { ServerMessage } from "../wire/message";
import type { Schemas } from "../wire/schemas";

export type V3 = [number, number, number];

export type StageMessage = Schemas["StageMessage"] | Extract<ServerMessage, { type: "error" }>;
export type Step = Schemas["StageStep"];
export type Setup = Schemas["StageSetup"];
export type Entity = Schemas["StageEntity"];
export type Voice = Schemas["StageVoice"];
export type Burst = Schemas["FeelEmit"];
export type Emitter = Schemas["StageEmitter"];
export type Rumble = Schemas["FeelRumble"];
export type Preset = Schemas["Preset"];

export function assetUrl(setup: Setup, file: string): string {
  return setup.assetsUrl + file.split("/").map(encodeURIComponent).join("/");
}

/** What a feed tells the chase view. */
export interface StageSink {
  take(step: Step): void;
  /** No step is coming for now. The notice, if any, says why. */
  stall(notice?: string): void;
  onLoss(isLost: boolean): void;
}

/** Where the steps come from: a live arena, or a replay. */
export interface StageFeed {
  /** Returns what closes it. */
  open(sink: StageSink): () => void;
  /** Whose `/feel` describes these steps. A replay's are not those of any. */
  live?: { arenaId: string; unit: string };
}
