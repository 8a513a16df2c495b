// The default look's models are valid glTF, and the server poses a rig as three.js does.
import { expect, test } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { AnimationMixer, LoopOnce, PropertyBinding, Texture, Vector3 } from "three";
import type { AnimationClip, Object3D } from "three";
import { GLTFLoader, type GLTF } from "three/addons/loaders/GLTFLoader.js";
import { binary, repository } from "./server";

/** In the file's own units. */
const TOLERANCE = 0.001;
/** A prime, so that the times fall between keys. */
const SAMPLES = 97;

interface Validator {
  validateBytes(bytes: Uint8Array): Promise<{ issues: { messages: { severity: number }[] } }>;
}

interface Samples {
  samples: { seconds: number; joints: { name: string; position: [number, number, number] }[] }[];
}

const validator = createRequire(import.meta.url)("gltf-validator") as Validator;
const tickpit = (...args: string[]) =>
  execFileSync(binary, args, { encoding: "utf8", maxBuffer: 2 ** 26 });

let scratch: string;
let look: string;

test.beforeAll(() => {
  scratch = mkdtempSync(path.join(tmpdir(), "tickpit-look-"));
  look = path.join(scratch, "look");
  tickpit("look", "new", look);
});

test.afterAll(() => rmSync(scratch, { recursive: true }));

function load(file: string): Promise<GLTF> {
  // Node cannot decode an image, and a pose needs none.
  const blank = { name: "blank-textures", loadTexture: () => Promise.resolve(new Texture()) };
  const bytes = new Uint8Array(readFileSync(file)).buffer;
  return new GLTFLoader().register(() => blank).parseAsync(bytes, "");
}

function jointsOf(scene: Object3D): Map<string, Object3D> {
  const bones = scene.getObjectsByProperty("isBone", true);
  return new Map(bones.map((bone) => [bone.name, bone]));
}

/** The greatest distance between the server's joints and three.js's, over the whole clip. */
function worstError(file: string, { scene }: GLTF, clip: AnimationClip): number {
  const times = Array.from({ length: SAMPLES }, (_, index) => (clip.duration * index) / SAMPLES);
  const printed = tickpit("rig", file, "--clip", clip.name, "--at", times.join(","), "--json");
  const { samples } = JSON.parse(printed) as Samples;
  expect(samples).toHaveLength(SAMPLES);

  const joints = jointsOf(scene);
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(clip).setLoop(LoopOnce, 1).play();
  const errors = times.flatMap((seconds, index) => {
    mixer.setTime(seconds);
    const sampled = samples[index]?.joints ?? [];
    const theirs = new Map(
      sampled.map((joint) => [PropertyBinding.sanitizeNodeName(joint.name), joint]),
    );
    return [...joints].map(([name, joint]) => {
      const position = theirs.get(name)?.position;
      if (!position) throw new Error(`The server has no joint ${name} in ${clip.name}.`);
      return joint.getWorldPosition(new Vector3()).distanceTo(new Vector3(...position));
    });
  });
  mixer.stopAllAction();
  return Math.max(...errors);
}

async function expectAgreement(file: string, joints: number, clips: number): Promise<void> {
  const gltf = await load(file);
  expect([jointsOf(gltf.scene).size, gltf.animations.length]).toEqual([joints, clips]);
  const errors = gltf.animations.map((clip) => {
    const error = worstError(file, gltf, clip);
    expect(error, clip.name).toBeLessThan(TOLERANCE);
    return error;
  });
  console.log(`${path.basename(file)}: the worst error is ${Math.max(...errors).toExponential(1)}`);
}

test("the default look's models pass the Khronos validator", async () => {
  const models = readdirSync(look).filter((file) => file.endsWith(".glb"));
  expect(models.sort()).toEqual(["beacon.glb", "mech.glb"]);
  for (const model of models) {
    const bytes = new Uint8Array(readFileSync(path.join(look, model)));
    const { issues } = await validator.validateBytes(bytes);
    expect(issues.messages, model).toEqual([]);
  }
});

test("the server poses the mech and the beacon as three.js does", async () => {
  await expectAgreement(path.join(look, "mech.glb"), 20, 11);
  await expectAgreement(path.join(look, "beacon.glb"), 3, 1);
});

test("the server poses the Khronos fox as three.js does", async () => {
  const rigs = process.env.TICKPIT_TEST_RIGS ?? "";
  test.skip(rigs === "", "TICKPIT_TEST_RIGS does not name a folder with Fox.glb");
  await expectAgreement(path.resolve(repository, rigs, "Fox.glb"), 24, 3);
});
