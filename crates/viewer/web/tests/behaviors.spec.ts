// The chase view draws what a look's script does, and says why a script has stopped.
import type { Page } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { startYard, YARD } from "./arena";
import { addProbes, readScene } from "./chase-probes";
import { test as base, binary, expect, type Server } from "./server";

const test = base.extend<{ look: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  look: async ({}, provide) => {
    const looks = mkdtempSync(path.join(tmpdir(), "tickpit-looks-"));
    const look = path.join(looks, "mine");
    execFileSync(binary, ["look", "new", look, "--from", "scripted"]);
    await provide(look);
    rmSync(looks, { recursive: true });
  },
  serveFlags: async ({ look }, provide) => {
    await provide(["--looks", path.dirname(look)]);
  },
});

// Software GL pays for every pixel.
test.use({ viewport: { width: 640, height: 400 } });

/** Red faces east, with a step of half a metre along its right side. */
async function watch(page: Page, server: Server) {
  const rows = YARD.map.rows.with(4, "#aaaaaaaaaa#...#");
  const yard = await startYard(server, { look: "mine", map: { rows } });
  await addProbes(page);
  await page.goto(`/watch/${yard.arenaId}#/chase?unit=${yard.red.playerId}`);
  return yard;
}

test("a unit astride a step has a foot on each level", async ({ page, server }) => {
  const { arenaId, red } = await watch(page, server);
  for (const [headingDegrees, speedMetersPerSecond] of [
    [90, 0.5],
    [0, 1],
  ]) {
    const move = { type: "move", headingDegrees, speedMetersPerSecond, durationSeconds: 1 };
    await server.command(red, { actions: [move] });
    await server.step(arenaId, 40);
  }
  await expect(page.locator(".chase canvas")).toHaveAttribute("data-frame", "240");
  const heights = async () =>
    (await readScene(page, red.playerId, ["foot_L", "foot_R"])).joints.map((foot) => foot?.[1]);
  await expect.poll(heights).toEqual([expect.closeTo(0.1, 1), expect.closeTo(0.6, 1)]);
});

test("an edit that breaks the script is shown, as text", async ({ page, server, look }) => {
  const { arenaId } = await watch(page, server);
  await page.locator(".chase-feel summary").click();
  await expect(page.locator(".chase-numbers")).toContainText("Frame 0");
  await expect(page.locator(".chase-look-fault")).toHaveCount(0);
  const script = `export default {\n  init() { throw new Error("<b>no</b>"); },\n};`;
  writeFileSync(path.join(look, "behaviors/mech.js"), script);
  // The panel asks only while the match moves.
  await expect(async () => {
    await server.step(arenaId, 1);
    expect(await page.locator(".chase-look-fault").allTextContents()).toEqual([
      "behaviors/mech.js:2: Error: <b>no</b>",
    ]);
  }).toPass();
});
