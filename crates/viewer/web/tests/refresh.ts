// Waiting for a page that refreshes itself. The test must have called `page.clock.install`.
import type { Page } from "@playwright/test";
import { expect } from "./server";

/** Runs the page's timers on until the check passes, so that no test waits for the next refresh. */
export async function afterRefresh(page: Page, check: () => Promise<unknown>): Promise<void> {
  const attempt = () => page.clock.fastForward(3000).then(check);
  await expect(attempt).toPass({ intervals: [0], timeout: 15_000 });
}

/** For the checks in `afterRefresh`. */
export const soon = expect.configure({ timeout: 150 });
