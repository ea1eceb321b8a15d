// The Arrays tab, and formulas as input.

import { expect, test } from "./unspool";

test("a formula is solved, and its read shows why it passed the store", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("A formula with an array");
  await expect(unspool.status).toContainText("Satisfiable, with esp0 = #x");
  await expect(page.locator(".model")).toContainText("#x0587 #x2431");
  const steps = page.locator(".read-steps .row");
  await expect(steps.first()).toHaveText(/^skipped.*line 9/);

  await unspool.options((panel) => panel.getByLabel("Intervals").uncheck());
  await expect(steps.first()).toHaveText(/^to the solver.*line 9/);

  await expect(page.getByRole("tab", { name: /^Trace/ })).toHaveCount(0);
  for (const [name, text] of [["Formula", "all assertions hold"], ["Rewrites", "fired"], ["SAT", "clauses"]] as const) {
    await unspool.tab(name);
    await expect(unspool.panel.locator("> :not(.about)").filter({ hasText: text }).first()).toBeVisible();
  }
  await unspool.type("(assert false)");
  await expect(unspool.status).toContainText("Unsatisfiable");
  await unspool.type("(assert (not x))");
  await expect(unspool.status).toContainText("x is not declared");
});

test("the witness index is shown beside the original, and wins the comparison", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("100,000 squares with a witness index");
  await unspool.expectVerdict("safe");

  await page.getByRole("button", { name: "Witness index", exact: true }).click();
  await expect(page.getByRole("list", { name: "Loops" }).getByRole("listitem")).toHaveText([/line 9 runs/, /line 13 runs/]);
  await expect(page.locator(".row.changed").filter({ hasText: "loop-1.choose" }).first()).toBeVisible();

  await page.getByRole("button", { name: "Strategies" }).click();
  const table = page.getByRole("table", { name: "Strategies" });
  await expect(table).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
  await expect(table.locator("tbody td:first-of-type")).toHaveText(["bounded", "bounded", "bounded", "safe"]);
});
