// The chase view shows, plays and rumbles what `/feel` says that it does.
import type { Page } from "@playwright/test";
import type { MeshStandardMaterial } from "three";
import type { Feel } from "../src/chase/feel";
import type { Burst, Rumble, Voice } from "../src/chase/stream";
import { addProbes, countParticles, loudness, readScene } from "./chase-probes";
import { expect, test, type Server } from "./server";

const TOLERANCE_METERS = 0.002;
const RIVAL = "<img src=x onerror=alert(1)>";

/** Every terrain and kind of object, with the rival straight ahead of the followed unit. */
const YARD = {
  map: {
    rows: [
      "##################",
      "#.......a1b2..%%.#",
      "#................#",
      "#................#",
      "#................#",
      "#................#",
      "#................#",
      "#.......~~:+!__..#",
      "##################",
    ],
  },
  spawns: [
    { x: 5, y: 4, facingDegrees: 0 },
    { x: 9, y: 4, facingDegrees: 180 },
  ],
  zones: [{ x: 13, y: 4 }],
  objects: ["crate", "tow-target", "energy-cell", "ball"].map((kind, index) => ({
    kind,
    x: 15,
    y: 3 + index,
  })),
};

type WholeFeel = Feel & {
  audio: { voices: Voice[] };
  particles: { recent: Burst[] };
  haptics: { recent: Rumble[] };
};

// Software GL pays for every pixel.
test.use({ viewport: { width: 960, height: 600 } });

/** Starts a match on the manual clock, and opens the chase view of its first unit. */
async function watch(page: Page, server: Server, arena: object = YARD) {
  const arenaId = await server.createArena({ clock: "manual", maxPlayers: 2, ...arena });
  const seat = await server.join(arenaId, "runner");
  await server.join(arenaId, RIVAL);
  await server.start(arenaId);
  await addProbes(page);
  await page.goto(`/watch/${arenaId}#/chase?unit=${seat.playerId}`);

  const feel = async () => {
    const query = `arena=${arenaId}&unit=${seat.playerId}&id=${seat.playerId}`;
    return (await (await fetch(`${server.url}/feel?${query}`)).json()) as WholeFeel;
  };
  let frame = 0;
  const drawn = () =>
    expect(page.locator(".chase canvas")).toHaveAttribute("data-frame", `${frame}`);
  const play = async (steps: number, ...actions: object[]) => {
    if (actions.length > 0) await server.command(seat, { actions });
    await server.step(arenaId, steps);
    frame += steps * 3;
    await drawn();
    const numbers = await feel();
    expect(numbers.frame).toBe(frame);
    return numbers;
  };
  return { arenaId, seat, unit: seat.playerId, drawn, play };
}

function distance(a: number[] | undefined, b: number[] | undefined): number {
  return Math.hypot(...[0, 1, 2].map((axis) => (a?.[axis] ?? NaN) - (b?.[axis] ?? NaN)));
}

const move = (headingDegrees: number, speedMetersPerSecond: number) => ({
  type: "move",
  headingDegrees,
  speedMetersPerSecond,
});
const aim = (headingDegrees: number) => ({ type: "aim", headingDegrees });

test("it draws the arena, keeps names as text, and rests while the match does", async ({
  page,
  server,
}) => {
  const { drawn, play } = await watch(page, server);
  await drawn();
  const { frame } = await play(2, { type: "defend", energyAmount: 10 });
  await expect(page.locator(".chase-tags").getByText(RIVAL)).toBeVisible();
  await expect(page.locator(".chase-feel")).toContainText(`Frame ${frame}`);
  await expect(page.locator(".chase-notice")).toHaveCount(0);

  const seen = await page.evaluate(() => {
    const { scene, renderer } = window.probes;
    const names: string[] = [];
    scene.traverseVisible(({ name }) => names.push(name));
    return { names, triangles: renderer.info.render.triangles };
  });
  const surfaces = ["floor", "wall", "ramp", "ledge", "rift", "slick", "rubble", "well", "hazard"];
  expect(seen.names).toEqual(expect.arrayContaining([...surfaces, "shield", "foot_L"]));
  expect(seen.triangles).toBeGreaterThan(12_000);

  const picturesInTenFrames = await page.evaluate(async () => {
    const { render } = window.probes.renderer.info;
    const before = render.frame;
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    return render.frame - before;
  });
  expect(picturesInTenFrames, "at most the one that sharpens the last").toBeLessThanOrEqual(1);

  await page.locator(".chase-feel summary").click();
  await expect(page.locator(".chase-numbers")).toHaveCount(0);
});

test("the camera and the feet in the scene are where /feel says", async ({ page, server }) => {
  const { unit, play } = await watch(page, server);
  const first = await play(1);
  let [last, worst] = [first, 0];
  const legs: [number, ...object[]][] = [
    [7, move(200, 1.5), aim(40)],
    [13, move(290, 2.5), aim(130)],
    [9, move(60, 5), aim(250)],
    [2, { type: "project", energyAmount: 5 }],
  ];
  for (const [steps, ...actions] of legs) {
    last = await play(steps, ...actions);
    const { feet = [], foot_joints: names = [] } = last.animators[0] ?? {};
    expect(names).toHaveLength(2);
    const scene = await readScene(page, unit, names);
    expect(scene.fovY).toBeCloseTo(last.camera?.fov_y ?? NaN, 2);
    worst = Math.max(
      worst,
      distance(scene.eye, last.camera?.position),
      distance(scene.forward, last.camera?.forward),
      ...feet.map((foot, index) => distance(scene.joints[index], foot)),
    );
    expect(worst, `at frame ${last.frame}`).toBeLessThan(TOLERANCE_METERS);
  }
  expect(distance(first.animators[0]?.feet[0], last.animators[0]?.feet[0])).toBeGreaterThan(0.3);
  expect(distance(first.camera?.forward, last.camera?.forward)).toBeGreaterThan(0.5);
  console.log(`The scene is at most ${(worst * 1000).toFixed(3)} mm from /feel`);
});

test("a shot reaches the speakers, the particles and the gamepad", async ({ page, server }) => {
  const { drawn, play } = await watch(page, server);
  await drawn();
  const before = await play(1);
  const heard = () => page.evaluate(() => window.probes.voices);
  expect(before.audio.voices).not.toEqual([]);
  expect(await heard()).toEqual([]);
  await page.getByRole("button", { name: "Sound" }).click();
  await expect.poll(async () => (await heard()).length).toBe(before.audio.voices.length);

  const after = await play(1, { type: "project", energyAmount: 10 });
  const shot = after.audio.voices.find(({ asset }) => asset.includes("shot"));
  await expect.poll(heard).toContainEqual({
    isLooped: false,
    gain: expect.closeTo(shot?.gain ?? NaN, 3),
    pitch: expect.closeTo(shot?.pitch ?? NaN, 3),
  });
  await expect.poll(() => loudness(page)).toBeGreaterThan(0);

  const burst = after.particles.recent.find(({ frame }) => frame >= before.frame);
  expect(burst?.count).toBeGreaterThan(0);
  expect(await countParticles(page, burst?.preset ?? "")).toBe(burst?.count);

  const rumble = after.haptics.recent.find(({ frame }) => frame >= before.frame);
  expect(await page.evaluate(() => window.probes.rumbles.at(-1))).toEqual({
    duration: expect.closeTo((rumble?.seconds ?? NaN) * 1000, 0),
    strongMagnitude: expect.closeTo(rumble?.strength ?? NaN, 3),
    weakMagnitude: expect.closeTo(rumble?.high ?? NaN, 3),
  });

  await page.getByRole("button", { name: "Sound" }).click();
  await expect
    .poll(() => page.evaluate(() => window.probes.analyser?.context.state))
    .toBe("closed");
});

test("the sound dies away when the match ends, even in the middle of a loop", async ({
  page,
  server,
}) => {
  const { arenaId, play } = await watch(page, server, { ...YARD, timeLimitSeconds: 1 });
  await play(10, { type: "drone", target: { x: 6, y: 5 } });
  await page.getByRole("button", { name: "Sound" }).click();
  await expect.poll(() => loudness(page)).toBeGreaterThan(0);
  const { audio } = await play(9);
  expect(audio.voices.filter(({ looped, gain }) => looped && gain > 0)).not.toEqual([]);
  // The stage runs on past the last step, so there is no one frame to wait for.
  await server.step(arenaId, 1);
  await expect.poll(() => loudness(page)).toBeLessThan(1e-4);
});

test("a unit's lights go out when it goes down", async ({ page, server }) => {
  const spawns = [
    { x: 5, y: 4 },
    { x: 7, y: 4, energy: 1 },
  ];
  const { arenaId, seat, play } = await watch(page, server, { ...YARD, spawns });
  const glow = () =>
    page.evaluate(() => {
      const parts = window.probes.scene
        .getObjectByName("player-2")
        ?.getObjectsByProperty("isMesh", true);
      const materials = parts?.map(
        (part) => (part as unknown as { material: MeshStandardMaterial }).material,
      );
      return materials?.find(({ name }) => name === "glow")?.emissiveIntensity;
    });
  await play(1);
  expect(await glow()).toBeGreaterThan(1);
  await server.command(seat, { actions: [{ type: "project", energyAmount: 10 }] });
  await server.step(arenaId, 20);
  await expect.poll(glow).toBeLessThan(0.1);
});

test("it follows a rematch", async ({ page, server }) => {
  const { arenaId, unit, play } = await watch(page, server);
  await play(20, move(90, 2));
  await server.call("POST", `/api/arenas/${arenaId}/reset`);
  await server.start(arenaId);
  await server.step(arenaId, 1);
  await expect(page.locator(".chase canvas")).toHaveAttribute("data-frame", "3");
  const { joints } = await readScene(page, unit, ["root"]);
  expect(distance(joints[0], [5, 0, 4])).toBeLessThan(TOLERANCE_METERS);
});

test("a very wide picture sees no further sideways than the stage allows for", async ({
  page,
  server,
}) => {
  await page.setViewportSize({ width: 1500, height: 300 });
  const { camera } = await (await watch(page, server)).play(1);
  const { halfWidth } = await readScene(page, "", []);
  expect(halfWidth).toBeCloseTo(2.4 * Math.tan(((camera?.fov_y ?? NaN) * Math.PI) / 360), 3);
});

test("of the largest map it builds only what is near", async ({ page, server }) => {
  const { play } = await watch(page, server, {
    seed: 1,
    map: { generate: { width: 512, style: "open" } },
    spawns: [250, 254].map((x) => ({ x, y: 250 })),
  });
  await play(1);
  const chunks = await page.evaluate(
    () => window.probes.scene.getObjectByName("terrain")?.children.length,
  );
  expect(chunks).toBeGreaterThan(9);
  expect(chunks).toBeLessThanOrEqual(36);
});

test("without WebGL it says so, and still gives the numbers", async ({ page, server }) => {
  await page.addInitScript(() => {
    const canvases = HTMLCanvasElement.prototype as {
      getContext: (this: unknown, kind: string, options?: unknown) => unknown;
    };
    const { getContext } = canvases;
    canvases.getContext = function (kind, options) {
      return kind.startsWith("webgl") ? null : getContext.call(this, kind, options);
    };
  });
  await watch(page, server);
  await expect(page.locator(".chase-notice")).toContainText("needs WebGL");
  await expect(page.locator(".chase-feel")).toContainText("Energy");
});
