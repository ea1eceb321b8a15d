// Screen readers, the keyboard and small screens.

import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { TABS, expect, test } from "./unspool";

async function audit(page: Page, what: string): Promise<void> {
  // The page has no frames, so axe needs no second tab for each audit.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const findings = serious.map(({ id, nodes }) => `${id}: ${nodes[0]!.html} ${nodes[0]!.failureSummary}`);
  expect.soft(findings, what).toEqual([]);
}

async function tabTo(page: Page, target: Locator): Promise<void> {
  for (let presses = 0; presses < 100; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  throw new Error(`the Tab key does not reach ${target}`);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ unspool, page }) => {
    await page.emulateMedia({ colorScheme });
    await unspool.visit();
    await unspool.bound("4");
    await unspool.expectVerdict("unsafe");
    for (const tab of TABS) {
      await unspool.tab(tab);
      await expect(unspool.panel.locator(".row, svg, td").first()).toBeVisible();
      await audit(page, tab);
    }
    for (const menu of ["Options", "Course", "Drafts", "Download", "Share"]) {
      await unspool.button(menu).click();
      if (menu === "Share") await page.getByText("Set it as an exercise").click();
      await audit(page, menu);
      await page.keyboard.press("Escape");
    }
    await page.goto("./#lesson/inputs");
    await unspool.expectVerdict("unsafe");
    await audit(page, "a lesson");
    await page.getByRole("link", { name: "Do the exercise" }).click();
    await unspool.button("Judge my answer").click();
    await expect(page.locator(".result")).toHaveAttribute("data-result", "failed");
    await audit(page, "an exercise");
  });
}

test("a lesson can be opened, followed and shared by keyboard alone", async ({ unspool, page }) => {
  await unspool.visit();
  for (const target of [
    unspool.button("Course"),
    page.getByRole("link", { name: "From an adder to clauses" }),
    page.getByRole("link", { name: "With 32 bits" }),
    unspool.button("Check"),
    page.getByRole("tab", { selected: true }),
    unspool.button("Share"),
  ]) {
    await tabTo(page, target);
    await page.keyboard.press("Enter");
  }
  await expect(unspool.editor).toContainText("add i32");
  await page.keyboard.press("Tab");
  await expect(page.getByLabel("Link", { exact: true })).toBeFocused();
});

for (const [device, width, height] of [["phone", 375, 667], ["tablet", 820, 1180], ["tablet on its side", 1180, 820]] as const) {
  test.describe(() => {
    test.use({ viewport: { width, height }, hasTouch: true });
    test(`nothing is wider than a ${device}`, async ({ unspool, page }) => {
      const overhang = (): Promise<number> => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
      await page.goto("./#lesson/adder");
      await unspool.expectVerdict("unsafe");
      for (const tab of TABS) {
        await unspool.tab(tab);
        expect(await overhang(), tab).toBeLessThanOrEqual(0);
      }
      for (const menu of ["Course", "Share"]) {
        await unspool.button(menu).tap();
        await expect(page.locator(":popover-open")).toBeInViewport({ ratio: 1 });
        await page.keyboard.press("Escape");
      }
    });
  });
}
