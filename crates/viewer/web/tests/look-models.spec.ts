// The chase view draws a model with no skin, and one that does not face +Z, where `/feel` has them.
import type { Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { startYard } from "./arena";
import { addProbes, readScene } from "./chase-probes";
import { test as base, binary, expect, type Server } from "./server";

const DOOR_KEYS = `
[rigs.door]
model = "./door.gltf"
forward = "-X"
animator.states.opened = { clip = "open", loop = false }

[[props]]
id = "door"
rig = "door"
x = 5
y = 1
facingDegrees = 90
tags = ["door"]

[[cues]]
while = "present"
tag = "door"
play = "open"
options.then = "opened"
`;

/** In a second, the hinge swings the handle from +Z to +X. The default scene is empty. */
function writeDoor(look: string): void {
  const half = Math.SQRT1_2;
  const parts = [
    { type: "VEC3", count: 3, min: [0, 0, 0], max: [0, 2, 1], of: [0, 0, 0, 0, 0, 1, 0, 2, 0] },
    { type: "SCALAR", count: 2, min: [0], max: [1], of: [0, 1] },
    { type: "VEC4", count: 2, of: [0, 0, 0, 1, 0, half, 0, half] },
  ];
  const bytes = new Float32Array(parts.flatMap((part) => part.of));
  let end = 0;
  const accessors = parts.map(({ of, ...accessor }) => {
    const byteOffset = end;
    end += of.length * 4;
    return { ...accessor, bufferView: 0, byteOffset, componentType: 5126 };
  });
  const channels = [{ sampler: 0, target: { node: 0, path: "rotation" } }];
  const door = {
    asset: { version: "2.0" },
    scenes: [{ name: "Empty" }, { nodes: [0, 2] }],
    nodes: [
      { name: "hinge", mesh: 0, children: [1] },
      { name: "handle", translation: [0, 1, 1] },
      { name: "post", mesh: 0, translation: [0, 0, 2] },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    animations: [{ name: "open", channels, samplers: [{ input: 1, output: 2 }] }],
    accessors,
    bufferViews: [{ buffer: 0, byteLength: end }],
    buffers: [{ uri: "parts/../door.bin", byteLength: end }],
  };
  writeFileSync(path.join(look, "door.gltf"), JSON.stringify(door));
  writeFileSync(path.join(look, "door.bin"), bytes);
}

/** Writes the mech again, under a node that turns it to face -Z. */
function writeTurnedMech(look: string): void {
  const glb = readFileSync(path.join(look, "mech.glb"));
  const end = 20 + glb.readUInt32LE(12);
  const mech = JSON.parse(glb.toString("utf8", 20, end)) as {
    nodes: object[];
    scenes: [{ nodes: number[] }];
    buffers: [{ uri: string }];
  };
  const [scene] = mech.scenes;
  scene.nodes = [mech.nodes.push({ rotation: [0, 1, 0, 0], children: scene.nodes }) - 1];
  mech.buffers[0].uri = "./turned.bin";
  writeFileSync(path.join(look, "turned.gltf"), JSON.stringify(mech));
  writeFileSync(path.join(look, "turned.bin"), glb.subarray(end + 8));
}

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serveFlags: async ({}, provide) => {
    const looks = mkdtempSync(path.join(tmpdir(), "tickpit-looks-"));
    const look = path.join(looks, "exported");
    execFileSync(binary, ["look", "new", look]);
    writeDoor(look);
    writeTurnedMech(look);
    const file = path.join(look, "look.toml");
    const text = readFileSync(file, "utf8").replace('"mech.glb"', '"turned.gltf"\nforward = "-Z"');
    writeFileSync(file, text + DOOR_KEYS);
    await provide(["--looks", looks]);
    rmSync(looks, { recursive: true });
  },
});

// Software GL pays for every pixel.
test.use({ viewport: { width: 640, height: 400 } });

async function watch(page: Page, server: Server) {
  const { arenaId, red } = await startYard(server, { look: "exported" });
  await addProbes(page);
  await page.goto(`/watch/${arenaId}#/chase?unit=${red.playerId}`);
  let frame = 0;
  const play = async (steps: number) => {
    await server.step(arenaId, steps);
    frame += steps * 3;
    await expect(page.locator(".chase canvas")).toHaveAttribute("data-frame", `${frame}`);
  };
  return { arenaId, red, play };
}

const closeTo = (points: number[][]) =>
  points.map((point) => point.map((axis): unknown => expect.closeTo(axis, 2)));

test("a door with no skin swings once, and its post turns with it", async ({ page, server }) => {
  const { play } = await watch(page, server);
  const parts = async () => (await readScene(page, "door", ["handle", "post"])).joints;
  // `forward` puts the file's -X at the world's +Z, and so the file's +Z at the world's +X.
  const [x, z] = [5, 1];
  const post = [x + 2, 0, z];
  await play(10);
  await expect.poll(parts).toEqual(closeTo([[x + Math.SQRT1_2, 1, z - Math.SQRT1_2], post]));
  for (const steps of [16, 40]) {
    await play(steps);
    await expect.poll(parts).toEqual(closeTo([[x, 1, z - 1], post]));
  }
});

test("a mech that faces -Z walks on the default mech's feet", async ({ page, server }) => {
  const { arenaId, red, play } = await watch(page, server);
  const move = { type: "move", headingDegrees: 30, speedMetersPerSecond: 1.5, durationSeconds: 2 };
  await server.command(red, { actions: [move] });
  await play(15);
  const reply = await fetch(`${server.url}/feel?arena=${arenaId}&look=default&id=${red.playerId}`);
  const { animators } = (await reply.json()) as {
    animators: [{ feet: number[][]; foot_joints: string[] }];
  };
  const [{ feet, foot_joints: names }] = animators;
  expect(feet).toHaveLength(2);
  const drawn = async () => (await readScene(page, red.playerId, names)).joints;
  await expect.poll(drawn).toEqual(closeTo(feet));
});
