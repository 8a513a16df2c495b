// Links and tokens that do not work at once, and what the page then says and offers.
import { button, OUTAGE, region, startYard, YARD } from "./arena";
import { expect, test } from "./server";

test("a private replay asks for a token, and takes a whole link too", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  const { arenaId, blue } = await startYard(server, { private: true, spectators: "token" });
  await server.step(arenaId, 20);
  const { state } = await server.call<{ state: { sessionId: string } }>(
    "DELETE",
    `/api/arenas/${arenaId}`,
  );
  await page.goto(`/#/replay?src=/api/matches/${state.sessionId}/replay&t=0.5&view=unit`);
  await expect(page.getByRole("heading")).toHaveText("This replay is private");
  await expect(page.getByRole("main")).not.toContainText(/Authorization|Bearer/);
  const open = async (token: string) => {
    await page.getByLabel("Token or key").fill(token);
    await button(page, "Open the replay").click();
  };
  await open(`${blue.token.slice(0, 8)}…`);
  await expect(page.getByRole("alert")).toContainText("cut short");
  await open(`${server.url}/watch/${arenaId}?token=${blue.token}`);
  await expect(page.locator(".panel-tools")).toHaveText("Frame of tick 30");
  expect(page.url()).not.toContain(blue.token);
});

test("a token that was cut short says so, and the host's never stays in the address", async ({
  page,
  server,
}) => {
  const { arenaId } = await startYard(server, { spectators: "token" });
  await page.goto(`/watch/${arenaId}?token=abc…xyz`);
  await expect(page.getByRole("alert")).toContainText("cut short");
  await page.getByLabel("Token").fill(server.hostToken);
  await button(page, "Watch").click();
  await expect(page.getByRole("group", { name: "Host controls" })).toBeVisible();
  await expect(page).toHaveURL(`/watch/${arenaId}`);
  await page.reload();
  await expect(region(page, "Scoreboard")).toContainText("ada");

  await page.goto(`/watch/${arenaId}?token=${server.hostToken}#/unit?unit=player-2`);
  await expect(region(page, "Unit")).toContainText("bob");
  await expect(page).toHaveURL(`/watch/${arenaId}#/unit?unit=player-2`);
});

test("a ninth onlooker is told why, and gets in when there is room", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE, /status of 503/);
  const { arenaId } = await startYard(server);
  await page.goto(`/watch/${arenaId}`);
  const others = await page.evaluateHandle((id) => {
    const url = `ws://${location.host}/api/arenas/${id}/onlook?unit=player-1`;
    const open = () =>
      new Promise<WebSocket>((resolve) => {
        const socket = new WebSocket(url);
        socket.onmessage = () => resolve(socket);
      });
    return Promise.all(Array.from({ length: 8 }, open));
  }, arenaId);
  await page.keyboard.press("2");
  await expect(page.getByRole("alert")).toContainText("A seat takes 8 onlookers");
  await others.evaluate((sockets) => sockets[0]?.close());
  await expect(region(page, "Frame")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a Chase tab that is first opened during an outage starts when the server is back", async ({
  page,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(OUTAGE);
  const arenaId = await server.createArena({ ...YARD, fillWithBots: "idle" });
  await server.start(arenaId);
  await page.goto(`/watch/${arenaId}`);
  await expect(region(page, "Scoreboard")).toContainText("idle");
  await server.kill();
  const asking = page.waitForEvent("requestfailed", (request) => !request.url().includes("/api/"));
  await page.keyboard.press("3");
  await asking;
  await server.restart();
  await expect(page.locator(".chase canvas")).toHaveAttribute("data-frame", "0");
  await expect(page.getByRole("alert")).toHaveCount(0);
});
