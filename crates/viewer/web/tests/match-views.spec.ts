// What all views of a match share: shortcuts beside controls that have the focus, and the layout.
import type { Page } from "@playwright/test";
import { board, button, region, startYard } from "./arena";
import { overhear, takeSeat, typesIn } from "./seat";
import { expect, test, type Server } from "./server";

async function openReplay(page: Page, server: Server, arenaId: string) {
  await server.step(arenaId, 1200);
  await page.getByRole("link", { name: "Watch the replay" }).click();
  await expect(button(page, "Pause")).toBeVisible();
}

test("Space fires after a click on a button, and presses one that Tab reached", async ({
  page,
  server,
}) => {
  const heard = overhear(page);
  await takeSeat(page, server, { clock: "lockstep", turnSeconds: 0.25 });
  await button(page, "Side panel").click();
  await page.keyboard.press("Space");
  await expect(page.getByText("Turn 2: act")).toBeVisible();
  await expect(button(page, "Side panel")).toHaveAttribute("aria-pressed", "false");

  await button(page, "Withdraw").click();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Space");
  await expect(page.getByText("Turn 3: act")).toBeVisible();

  await button(page, "Follow the unit").click();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await expect(page.getByText("Turn 4: act")).toBeVisible();
  expect(typesIn(heard)).toEqual([["project"], ["project"], ["defend"]]);
});

test("shortcuts work after a dropdown, which keeps its arrows", async ({ page, server }) => {
  const { arenaId } = await startYard(server, { timeLimitSeconds: 60 });
  await page.goto(`/watch/${arenaId}`);
  const picker = page.getByLabel("Picked unit");
  await expect(picker).toContainText("ada");
  await picker.focus();
  await page.keyboard.press("ArrowDown");
  await expect(region(page, "Unit")).toContainText("ada");
  await page.keyboard.press("2");
  await expect(region(page, "Frame")).toBeVisible();
  for (const [key, name] of [
    ["ArrowDown", "bob"],
    ["ArrowUp", "ada"],
  ] as const) {
    await page.keyboard.press(key);
    await expect(region(page, "Unit")).toContainText(name);
  }
  await page.keyboard.press("1");
  await expect(region(page, "Scoreboard")).toBeVisible();

  await openReplay(page, server, arenaId);
  await button(page, "Zoom in").click();
  await page.keyboard.press("Space");
  await expect(button(page, "Play")).toBeVisible();
  const speed = page.getByLabel("Speed");
  await speed.click();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(speed).toHaveValue("2");
  await page.keyboard.press("<");
  await expect(speed).toHaveValue("1");
  await page.keyboard.press("Space");
  await expect(button(page, "Pause")).toBeVisible();
});

test.describe("on a phone on its side", () => {
  test.use({ viewport: { width: 844, height: 390 }, hasTouch: true });

  async function expectRoom(page: Page, height: number) {
    const box = await board(page).boundingBox();
    expect(box?.height).toBeGreaterThan(height);
    expect(box?.width).toBeGreaterThan(440);
    for (const control of await page
      .locator(":is(.top-bar, .foot) :is(button, select, a):visible")
      .all()) {
      await expect(control).toBeInViewport({ ratio: 0.99 });
    }
  }

  test("the board has most of the height in play, watching and a replay", async ({
    page,
    server,
  }) => {
    await takeSeat(page, server, { clock: "lockstep" });
    await expectRoom(page, 330);
    const { arenaId } = await startYard(server, { timeLimitSeconds: 60 });
    await page.goto(`/watch/${arenaId}?token=${server.hostToken}`);
    await expectRoom(page, 290);
    await openReplay(page, server, arenaId);
    await expectRoom(page, 280);
  });
});
