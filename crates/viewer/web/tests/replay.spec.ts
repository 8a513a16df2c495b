// Replays, from the server, from a file and from `tickpit replay view`.
import type { Page } from "@playwright/test";
import { xxhash3 } from "hash-wasm";
import { readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { button, HTML_NAME, pixelsOf, RED, region, startYard } from "./arena";
import { expect, kill, launch, repository, test } from "./server";

const fixture = (name: string) => path.join(repository, "tests/fixtures", name);
const played = (page: Page) => page.getByLabel("Time played");

function pick(page: Page, buffer: Buffer) {
  const file = { name: "match.replay", mimeType: "application/octet-stream", buffer };
  return page.locator("input[type=file]").setInputFiles(file);
}

/** A replay file around zstd blocks, each of them text as it is or one byte many times over. */
async function forged(blocks: (string | { repeated: number })[]): Promise<Buffer> {
  const packed = blocks.map((block, index) => {
    const isText = typeof block === "string";
    const size = isText ? Buffer.byteLength(block) : block.repeated;
    const header = Buffer.alloc(3);
    header.writeUIntLE((size << 3) | (isText ? 0 : 2) | Number(index === blocks.length - 1), 0, 3);
    return Buffer.concat([header, Buffer.from(isText ? block : " ")]);
  });
  const contents = Buffer.concat([
    Buffer.from("P*M\x18\x08\0\0\0TICKPITR", "latin1"),
    Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]),
    ...packed,
    Buffer.from("_*M\x18\x08\0\0\0", "latin1"),
  ]);
  return Buffer.concat([contents, Buffer.from(await xxhash3(contents), "hex").reverse()]);
}

test("a server's replay steps, jumps and links, with a unit's commands and drawings", async ({
  page,
  server,
}) => {
  const { arenaId, red } = await startYard(server, { agentStats: { maxEnergy: 30 } }, HTML_NAME);
  await page.goto(`/watch/${arenaId}#token=${server.hostToken}`);
  await server.step(arenaId, 40);
  await server.command(red, {
    actions: [
      { type: "project", energyAmount: 20 },
      { type: "hack", targetId: "ghost" },
    ],
    debug: {
      text: "<u>fire</u>",
      lines: [{ from: { x: 2, y: 1 }, to: { x: 9, y: 1 }, color: "#ff00ff" }],
    },
  });
  await server.step(arenaId, 20);
  await page.getByRole("link", { name: "Watch the replay" }).click();

  await page.getByRole("slider", { name: "Time" }).waitFor();
  await button(page, "Step forward").click();
  await page.getByRole("slider", { name: "Time" }).fill("120");
  await expect(played(page)).toHaveText("0:02.00");
  await page.keyboard.press("]");
  await expect(region(page, "Unit")).toContainText(HTML_NAME);
  await expect(region(page, "Commands")).toContainText("None yet");
  await page.keyboard.press(".");
  await expect(played(page)).toHaveText("0:02.05");
  await expect(region(page, "Commands")).toContainText(
    /project 20 energy\s*ok\s*hack ghost\s*no-target/,
  );
  await expect(page.getByLabel("Debug text")).toHaveText("<u>fire</u>");
  await expect.poll(pixelsOf(page, "#ff00ff")).toBeGreaterThan(200);

  await button(page, "Link to this moment").click();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await page.keyboard.press("Escape");
  await page.keyboard.press("n");
  await expect(region(page, "Events")).toContainText("bob is shot down");
  await expect(region(page, "Result")).toContainText(`${HTML_NAME} wins`);

  await page.goto("about:blank");
  await page.goto(link);
  await expect(played(page)).toHaveText("0:02.05");
  await expect(page.getByLabel("Picked unit")).toHaveValue("player-1");
  await expect(region(page, "Events")).not.toContainText("shot down");
});

test("a dropped file plays, changes speed, and jumps between its goals", async ({ page }) => {
  await page.goto("/");
  await expect(region(page, "Templates")).toBeVisible();
  const bytes = [...(await readFile(fixture("rules-1/football.replay")))];
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(content)], "football.replay"));
    return transfer;
  }, bytes);
  await page.dispatchEvent("main", "drop", { dataTransfer });

  const redScore = page.locator(".side strong").first();
  await button(page, "Pause").click();
  await page.getByRole("slider", { name: "Time" }).press("Home");
  for (const [key, score] of [
    ["n", "1"],
    ["n", "2"],
    ["p", "1"],
    [",", "0"],
  ] as const) {
    await page.keyboard.press(key);
    await expect(redScore).toHaveText(score);
  }
  for (let press = 0; press < 3; press++) await page.keyboard.press(">");
  await expect(page.getByLabel("Speed")).toHaveValue("8");
  await page.keyboard.press("Space");
  // Over 8 s of the match are left.
  await expect(region(page, "Result")).toContainText("striker-1 wins", { timeout: 6000 });
});

test("every mode's replay under earlier rules plays to its result", async ({ page }) => {
  const names = await readdir(fixture("rules-1"));
  expect(names.length).toBeGreaterThan(7);
  for (const name of names) {
    await page.goto("about:blank");
    await page.goto("/#/replay?t=9999&unit=player-1");
    await pick(page, await readFile(fixture(`rules-1/${name}`)));
    await expect(region(page, "Result"), name).toBeVisible();
    await page.getByRole("slider", { name: "Time" }).fill("120");
    await expect(played(page)).toHaveText("0:02.00");
    await expect.poll(pixelsOf(page, RED), name).toBeGreaterThan(10);
  }
});

test("a file that cannot be played says why", async ({ page }) => {
  const whole = await readFile(fixture("rules-2/control.replay"));
  const header = (formatVersion: number) =>
    `${JSON.stringify({ header: { formatVersion, arena: {} } })}\n`;
  const end = '{"end":{"ranking":[]}}\n';
  const files: [Buffer, string][] = [
    [Buffer.from("just some text"), "not a tickpit replay"],
    [whole.subarray(0, whole.length / 2), "cut short"],
    [Buffer.from(whole).fill(0xff, 40, 400), "damaged"],
    // It still unpacks, and would play.
    [Buffer.from(whole).fill(0, whole.length - 1), "checksum is wrong"],
    [await forged([header(1), end]), "no view track"],
    [await forged([header(1), '{"view":{"tick":0,"state":{}}}\n', end]), "damaged"],
    [await forged([header(2), end]), "later format"],
    [
      await forged(new Array<{ repeated: number }>(4000).fill({ repeated: 2 ** 17 })),
      "unpacks to far more",
    ],
    [Buffer.from("TICKPITJ and so on"), "journal"],
  ];
  await page.goto("/#/replay?src=//elsewhere.invalid/match.replay");
  await expect(page.getByRole("alert")).toContainText("only this server’s replays");
  for (const [file, message] of files) {
    await pick(page, file);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  await pick(page, whole);
  await expect(page.getByRole("heading", { name: "hilltop" })).toBeVisible();
  await page.getByRole("link", { name: "Unit’s view" }).click();
  await expect(page.getByRole("status")).toContainText("tickpit replay view FILE");
});

test("`tickpit replay view` opens a tournament's folder, and its links play", async ({ page }) => {
  const folder = test.info().outputPath();
  const [list, out] = [path.join(folder, "class.csv"), path.join(folder, "out")];
  await writeFile(list, "name,player\nZoë <b>,bot:sentry\nfox,bot:idle\nelk,bot:idle\n");
  await kill(
    await launch(["tournament", "duel", "--entrants", list, "--out", out, "--format", "knockout"]),
  );
  const viewer = await launch(["replay", "view", out, "--no-open"]);
  try {
    await page.goto(viewer.url);
    const final = page.locator("section", { has: page.getByText("Final", { exact: true }) });
    await final.getByRole("row", { name: "Zoë <b>" }).getByRole("link").first().click();
    await expect(page.getByRole("heading", { name: "duel", exact: true })).toBeVisible();
    await expect(played(page)).not.toHaveText("0:00.00");
    await page.keyboard.press("2");
    await expect(region(page, "Frame")).toContainText("visiblePlayers");
    await page.goBack();
    await page.goBack();
    await expect(page.getByRole("heading", { name: "Bracket" })).toBeVisible();
  } finally {
    await kill(viewer);
  }
});

test("`tickpit replay view` opens a file in all three views, with no API behind it", async ({
  page,
}) => {
  const viewer = await launch([
    "replay",
    "view",
    fixture("rules-2/territory.replay"),
    "--no-open",
    "--port",
    "0",
  ]);
  try {
    await page.goto(viewer.url);
    await expect(page.getByRole("heading", { name: "turf" })).toBeVisible();
    await expect(played(page)).not.toHaveText("0:00.00");
    await expect.poll(pixelsOf(page, RED)).toBeGreaterThan(10);
    await button(page, "Pause").click();
    await page.getByRole("slider", { name: "Time" }).fill("300");
    await page.keyboard.press("2");
    await expect(page.locator(".panel-tools")).toHaveText("Frame of tick 300");
    await page.keyboard.press("3");
    await expect(page.locator(".chase canvas")).toHaveAttribute("data-frame", "300");
    await expect(page.locator(".chase-notice")).toHaveCount(0);
  } finally {
    await kill(viewer);
  }
});
