// Decides when to draw and how finely: only while something changes, and no finer than keeps up.
import { messageOf } from "../net/api";
import type { ColorOf } from "./actors";
import { Model } from "./models";
import { Picture } from "./picture";
import { Playhead } from "./playhead";
import { assetUrl, type Setup, type Step } from "./stream";

const OVERTIME_SECONDS = 2.5;
/** After this long at rest, the last picture is drawn again at full resolution. */
const SHARPEN_MS = 500;
const SLOW_SECONDS = 1 / 24;
const FAST_SECONDS = 1 / 50;
const LEAST_DETAIL = 0.4;

interface RenderLoopOptions {
  token: string | undefined;
  colorOf: ColorOf;
  onFault(message: string): void;
}

export class RenderLoop {
  private readonly playhead = new Playhead();
  private readonly resizes = new ResizeObserver(() => this.wake());
  private models = new Map<string, Model>();
  private modelsKey = "";
  private isLoading = false;
  private request: number | undefined;
  private sharpening: ReturnType<typeof setTimeout> | undefined;
  /** When the last picture was begun, if this one follows straight on from it. */
  private lastMs: number | undefined;
  private overtime = 0;
  /** The share of the screen's resolution that moving pictures get. */
  private detail = 1;
  /** Rises with slow pictures, and falls with fast ones. */
  private strain = 0;

  /** Undefined if the browser has no WebGL 2. */
  static open(parent: HTMLElement, options: RenderLoopOptions): RenderLoop | undefined {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    if (!context) return undefined;
    const picture = new Picture(canvas, context, options.colorOf);
    canvas.role = "img";
    canvas.ariaLabel = "The arena in 3D, from behind the unit";
    parent.prepend(canvas, picture.tags.element);
    return new RenderLoop(picture, options);
  }

  private constructor(
    private readonly picture: Picture,
    private readonly options: RenderLoopOptions,
  ) {
    this.resizes.observe(picture.canvas);
    picture.canvas.addEventListener("webglcontextrestored", () => this.wake());
  }

  take(step: Step): void {
    if (step.setup) void this.loadModels(step.setup);
    if (!step.ended) this.overtime = 0;
    this.picture.take(step);
    this.playhead.push(step);
    this.wake();
  }

  dispose(): void {
    cancelAnimationFrame(this.request ?? 0);
    clearTimeout(this.sharpening);
    this.resizes.disconnect();
    this.modelsKey = "";
    this.picture.dispose();
  }

  /** An entity whose model fails to load is drawn as a plain shape, until the next setup. */
  private async loadModels(setup: Setup): Promise<void> {
    const key = JSON.stringify([setup.assetsUrl, setup.revision, setup.models]);
    const files = Object.entries(setup.models);
    if (key === this.modelsKey && this.models.size === files.length) return;
    this.modelsKey = key;
    this.isLoading = true;
    const models = new Map<string, Model>();
    const loads = files.map(async ([file, { nodes }]) => {
      try {
        models.set(file, await Model.load(assetUrl(setup, file), nodes, this.options.token));
      } catch (error) {
        this.options.onFault(`The model ${file} did not load. ${messageOf(error)}`);
      }
    });
    await Promise.all(loads);
    if (key !== this.modelsKey) return;
    for (const model of this.models.values()) model.dispose();
    this.models = models;
    this.isLoading = false;
    this.wake();
  }

  private wake(): void {
    clearTimeout(this.sharpening);
    this.request ??= requestAnimationFrame((ms) => this.animate(ms));
  }

  private animate(ms: number): void {
    this.request = undefined;
    const seconds = this.lastMs === undefined ? 1 / 60 : (ms - this.lastMs) / 1000;
    if (this.lastMs !== undefined) this.adapt(seconds);
    const isChanging = this.draw(seconds, this.detail);
    this.lastMs = isChanging ? ms : undefined;
    if (isChanging) this.wake();
    else if (this.detail < 1) this.sharpening = setTimeout(() => this.draw(0, 1), SHARPEN_MS);
  }

  /** Returns whether the next picture would differ from this one. */
  private draw(seconds: number, detail: number): boolean {
    const { canvas } = this.picture;
    const moment = this.playhead.advance(seconds);
    if (!moment?.from.camera || this.isLoading || canvas.clientHeight === 0) return false;
    const isOver = moment.from.ended && this.overtime < OVERTIME_SECONDS;
    if (isOver) this.overtime += seconds;
    this.picture.resize(canvas.clientWidth, canvas.clientHeight, detail);
    this.picture.draw(moment, this.models, this.overtime);
    canvas.dataset.frame = `${moment.frame}`;
    return isOver || !this.playhead.isAtRest;
  }

  /** It takes several slow pictures to lower the detail, and some seconds of fast ones to raise it. */
  private adapt(seconds: number): void {
    if (seconds > SLOW_SECONDS) this.strain = Math.max(0, this.strain) + 1;
    else if (seconds < FAST_SECONDS) this.strain -= 0.25;
    if (this.strain < 4 && this.strain > -75) return;
    const factor = this.strain > 0 ? 0.75 : 1 / 0.75;
    this.detail = Math.min(1, Math.max(LEAST_DETAIL, this.detail * factor));
    this.strain = 0;
  }
}
