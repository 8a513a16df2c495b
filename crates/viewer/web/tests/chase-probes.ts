// Listens in on a page's three.js scene, its sound and a fake gamepad, with no help from the app.
import type { Page } from "@playwright/test";
import type { Camera, Scene, WebGLRenderer } from "three";

export interface Probes {
  scene: Scene;
  renderer: WebGLRenderer;
  /** Each voice that reached the speakers, as it was started. */
  voices: { isLooped: boolean; gain: number; pitch: number }[];
  /** Hears all that goes to the speakers. */
  analyser?: AnalyserNode;
  rumbles: GamepadEffectParameters[];
}

declare global {
  interface Window {
    probes: Probes;
  }
}

function install(): void {
  const probes = (window.probes = { voices: [], rumbles: [] } as unknown as Probes);

  // three.js announces its scenes and renderers to its browser extension, by this name.
  const devtools = new EventTarget();
  Object.assign(window, { __THREE_DEVTOOLS__: devtools });
  devtools.addEventListener("observe", (event) => {
    const made = (event as CustomEvent<object>).detail;
    if ("domElement" in made) probes.renderer = made as WebGLRenderer;
    if ("isScene" in made && !("scene" in probes)) Object.assign(probes, { scene: made });
  });

  const playEffect = (_: string, effect: GamepadEffectParameters) => {
    probes.rumbles.push(effect);
    return Promise.resolve("complete");
  };
  navigator.getGamepads = () => [null, { vibrationActuator: { playEffect } } as unknown as Gamepad];

  const feeders = new Map<AudioNode, AudioNode>();
  const nodes = AudioNode.prototype as { connect: (this: AudioNode, to: AudioNode) => AudioNode };
  const { connect } = nodes;
  nodes.connect = function (to) {
    feeders.set(to, this);
    if (to instanceof AudioDestinationNode) {
      connect.call(this, (probes.analyser ??= new AnalyserNode(to.context)));
      let gain = 1;
      for (let node = feeders.get(to); node; node = feeders.get(node)) {
        if (node instanceof GainNode) gain *= node.gain.value;
        if (!(node instanceof AudioBufferSourceNode)) continue;
        probes.voices.push({ isLooped: node.loop, gain, pitch: node.playbackRate.value });
      }
    }
    return connect.call(this, to);
  };
}

export async function addProbes(page: Page): Promise<void> {
  await page.addInitScript(install);
}

/** Where the camera and an entity's joints were in the last picture, from their world matrices. */
export function readScene(page: Page, entity: string, joints: string[]) {
  const read = ([entity, joints]: readonly [string, string[]]) => {
    const { scene } = window.probes;
    const camera = scene.getObjectByProperty("isCamera", true) as Camera | undefined;
    const body = scene.getObjectByName(entity);
    const view = camera?.matrixWorld.elements ?? [];
    const lens = camera?.projectionMatrix.elements ?? [];
    return {
      eye: view.slice(12, 15),
      forward: view.slice(8, 11).map((backwards) => -backwards),
      fovY: (Math.atan(1 / (lens[5] ?? NaN)) * 360) / Math.PI,
      /** Of the view, a metre ahead. */
      halfWidth: 1 / (lens[0] ?? NaN),
      joints: joints.map((name) => body?.getObjectByName(name)?.matrixWorld.elements.slice(12, 15)),
    };
  };
  return page.evaluate(read, [entity, joints] as const);
}

/** How many particles of a preset have been handed to the graphics card. */
export function countParticles(page: Page, preset: string): Promise<number | undefined> {
  return page.evaluate((name) => {
    const cloud = window.probes.scene.getObjectByName(`particles:${name}`);
    return (cloud as { geometry?: { drawRange: { count: number } } }).geometry?.drawRange.count;
  }, preset);
}

/** The loudest sample now on its way to the speakers. */
export function loudness(page: Page): Promise<number> {
  return page.evaluate(() => {
    const samples = new Float32Array(2048);
    window.probes.analyser?.getFloatTimeDomainData(samples);
    return Math.max(...samples.map(Math.abs));
  });
}
