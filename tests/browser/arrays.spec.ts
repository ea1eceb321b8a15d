// The Arrays tab, and formulas as input.

import { expect, test } from "./unspool";

test("a formula is solved, and its read shows why it passed the store", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("A formula with an array");
  await expect(unspool.status).toContainText("Satisfiable, with esp0 = #x");
  await expect(page.locator(".model")).toContainText("#x0587 #x2431");
  const steps = page.locator(".read-steps li");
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

  // The results are kept, not measured again.
  const measured = await table.innerText();
  await unspool.tab("IR");
  await unspool.tab("Arrays");
  expect(await table.innerText()).toBe(measured);
});

test("reads and stores go by their names in the source, and the reasons stay inside the pane", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.open("reads.c", `#include <assert.h>
unsigned nondet_unsigned(void);
struct node { int value; struct node *next; };
int a[4], *rows[2] = {a, a + 2};
int main(void) {
  unsigned i = nondet_unsigned() % 4, k = nondet_unsigned() % 4;
  struct node last = {1, 0}, first = {2, &last}, *list = &first;
  int sum = list->next->value + rows[1][i % 2];
  a[k] = 7;
  a[i] += sum;
  for (int turn = 0; turn < 2; turn++)
    sum += a[i ^ turn];
  assert(sum < 9);
}
`);
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Arrays");
  const reads = unspool.panel.locator(".costs .row");
  await expect(reads.first().locator(".text")).toHaveText("list->next");
  await expect(reads.locator(".text")).toHaveText(["list->next", "list->next->value", "rows[1]", "rows[1][i % 2]", "a[i]", "a[i ^ turn]", "a[i ^ turn]"]);
  await expect(reads.last()).toContainText("line 12, turn 2");

  const steps = page.locator(".read-steps ol");
  await expect(steps).toContainText(/line \d+: a\[(i\] \+= sum|k\] = 7)/);
  for (const width of [1366, 1000]) {
    await page.setViewportSize({ width, height: 768 });
    await expect(steps.locator("p").first()).toBeVisible();
    expect(await steps.evaluate((list) => list.scrollWidth - list.clientWidth)).toBe(0);
  }
  await expect(unspool.panel).not.toContainText(/`|--\w/);
});
