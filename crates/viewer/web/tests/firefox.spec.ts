// A smoke test in Firefox. The other specs run in Chromium.
//
// Puppeteer drives it, over WebDriver BiDi. Playwright's own channel for a stock Firefox, `moz-firefox`,
// opens each context with `emulation.setMediaFeaturesOverride`, which Firefox 157 does not have.
import type { Locator } from "@playwright/test";
import { launch, type Page } from "puppeteer-core";
import { BLUE, patchOf, RED, startYard } from "./arena";
import { expect, test as base } from "./server";

const test = base.extend<{ firefox: Page }>({
  firefox: async ({ launchOptions: { executablePath }, headless, viewport }, provide) => {
    const settings = { executablePath, headless, defaultViewport: viewport };
    const browser = await launch({ browser: "firefox", ...settings });
    const errors: string[] = [];
    try {
      const page = await browser.newPage();
      page.on("pageerror", (error) => errors.push(String(error)));
      page.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
      });
      // Unlike Chromium, Firefox does not pass a failed request on as a console error.
      page.on("response", (reply) => {
        if (reply.status() >= 400) errors.push(`${reply.status()} from ${reply.url()}`);
      });
      await provide(page);
    } finally {
      await browser.close();
    }
    expect(errors).toEqual([]);
  },
});

test.use({ serveFlags: ["--no-demo"] });

async function patchOnBoard(page: Page, color: string) {
  const board = await page.waitForSelector("canvas[aria-label='Arena map']");
  // `patchOf` calls only `evaluate`, which the two drivers have in common.
  return patchOf(board as unknown as Locator, color);
}

test("the lobby, a live match, its replay and the reference work in Firefox", async ({
  firefox: page,
  server,
}) => {
  const { arenaId, red } = await startYard(server);
  await page.goto(server.url);
  await page.waitForSelector("article[aria-label='Arena yard']", { visible: true });

  const pixelsOf = (color: string) => async () => (await patchOnBoard(page, color)).pixels;
  const redX = async () => (await patchOnBoard(page, RED)).x;
  await page.goto(`${server.url}/watch/${arenaId}`);
  await expect.poll(pixelsOf(RED)).toBeGreaterThan(100);
  await expect.poll(pixelsOf(BLUE)).toBeGreaterThan(100);
  const start = await redX();
  await server.command(red, { actions: [{ type: "move", headingDegrees: 0 }] });
  await server.step(arenaId, 20);
  await expect.poll(redX).toBeGreaterThan(start + 0.05);

  await page.goto("about:blank");
  const { state } = await server.call<{ state: { sessionId: string } }>(
    "DELETE",
    `/api/arenas/${arenaId}`,
  );
  await page.goto(`${server.url}/#/replay?src=/api/matches/${state.sessionId}/replay&t=0.5`);
  await expect.poll(pixelsOf(RED)).toBeGreaterThan(100);

  await page.goto(`${server.url}/docs`);
  await page.locator("[role=combobox]").fill("awaitingYou");
  await page.locator("[role=option]").click();
  await page.waitForSelector("rapi-doc >>> #cmp--schemas-state", { visible: true });
});
