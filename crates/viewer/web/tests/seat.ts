// Ways to take a seat in the browser, and to read what the page does with it.
import type { Page } from "@playwright/test";
import type { Action } from "../src/wire/command";
import type { World } from "../src/wire/world";
import { board, button, patchOf, YARD } from "./arena";
import { expect, type Server } from "./server";

/** Records what the page sends on its sockets, and each refusal that it gets. */
export function overhear(page: Page) {
  const heard = { commands: [] as { actions: Action[]; turn?: number }[], errors: [] as string[] };
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => {
      heard.commands.push(JSON.parse(payload.toString()) as (typeof heard.commands)[number]);
    });
    socket.on("framereceived", ({ payload }) => {
      if (payload.toString().startsWith('{"type":"error"')) heard.errors.push(payload.toString());
    });
  });
  return heard;
}

export async function takeSeat(page: Page, server: Server, overrides: object) {
  const arenaId = await server.createArena({
    ...YARD,
    fillWithBots: "idle",
    lobbySeconds: 0,
    ...overrides,
  });
  await page.goto(`/#/play?arena=${arenaId}`);
  await page.getByLabel("Your name").fill("ada");
  await page.keyboard.press("Enter");
  await expect(button(page, "Wait")).toBeEnabled();
  const world = async () =>
    (await server.call<{ world: World }>("GET", `/api/arenas/${arenaId}/world`)).world;
  return { arenaId, world };
}

export const place = (page: Page) => async () => {
  const [x = NaN, y = NaN] = (await page.getByLabel("Position").innerText())
    .split(",")
    .map(parseFloat);
  return { x, y };
};

/** The types of the actions in each command. */
export const typesIn = ({ commands }: ReturnType<typeof overhear>) =>
  commands.map(({ actions }) => actions.map(({ type }) => type));

/** Where a colour is on the board, in the page's pixels. */
export async function pointOf(page: Page, color: string) {
  const [patch, box] = [await patchOf(board(page), color), await board(page).boundingBox()];
  if (!box) throw new Error("the board is hidden");
  return { x: box.x + patch.x * box.width, y: box.y + patch.y * box.height };
}

/** For `expect.poll`: the seconds on a timer that reads `m:ss`, or "Starts in 9 s". */
export const secondsOn = (page: Page, name: string) => async () => {
  const numbers = (await page.getByRole("timer", { name }).innerText()).match(/\d+/g) ?? [NaN];
  return numbers.map(Number).reduce((minutes, seconds) => minutes * 60 + seconds);
};
