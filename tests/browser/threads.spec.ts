// The lanes of a run with threads, and being its scheduler.

import { Unspool, expect, test } from "./unspool";

const lane = ({ page }: Unspool, name: string) => page.getByRole("columnheader").filter({ has: page.getByRole("heading", { name }) });

test("a student changes the schedule, and a link keeps it", async ({ unspool, page, browser }) => {
  await page.goto("./#lesson/lost-update");
  await unspool.expectVerdict("unsafe");
  await expect(page.locator(".schedule")).toContainText("This run fails, with 1 pre-emption");
  await page.locator(".lanes td button", { hasText: "add(0)" }).first().click();
  await page.getByRole("button", { name: "Run: Thread 1" }).click();
  await expect(page.locator(".schedule")).toContainText("This run does not fail");

  const other = new Unspool(await browser.newPage());
  await other.page.goto(await unspool.share());
  await other.expectVerdict("unsafe");
  await expect(other.page.locator(".schedule")).toContainText("This run does not fail");
  await other.page.close();
});

test("the lanes show a deadlock's cycle, a race's accesses and the store buffers", async ({ unspool, page }) => {
  await page.goto("./#lesson/deadlock");
  await unspool.expectVerdict("unsafe");
  await expect(page.getByText("In the cycle of the deadlock")).toHaveCount(3);
  await expect(lane(unspool, "Thread 2")).toContainText(/Waits for forks\[0\].*Holds forks\[2\]/);
  await unspool.tab("Graphs");
  await expect(unspool.panel.getByText("starts a thread").first()).toBeVisible();

  await page.goto("./#lesson/race/checked");
  await expect(page.getByText(/^Races: /)).toHaveText([/reads done/, /writes done/]);

  await page.goto("./#lesson/store-buffers");
  await page.locator(".lanes td button", { hasText: "inside++" }).first().click();
  await expect(page.getByText(/^Buffer: /).first()).toContainText("wants[");
});
