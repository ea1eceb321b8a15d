// The search that can be watched, and why a program is safe.

import { expect, test } from "./unspool";

const midpoint = `#include <assert.h>
unsigned char nondet_uchar(void);
int main(void) {
  unsigned char low = nondet_uchar(), high = nondet_uchar();
  __CPROVER_assume(low <= high);
  __CPROVER_assume(high < 200);
  unsigned char gap = high - low;
  unsigned char noise = gap ^ 5;
  unsigned char mid = low + gap / 2;
  assert(mid <= high);
}
`;

test("the lines that a proof needs are marked, a spare assumption is pointed out, and the search names their bits", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(midpoint);
  await unspool.expectVerdict("safe");
  await unspool.button("Why is it safe?").click();
  await expect(page.locator(".line-needed")).toHaveText([/low <= high/, /gap = /, /mid = /, /assert/]);
  await expect(page.locator(".line-spare")).toHaveText([/high < 200/]);
  await expect(page.locator(".line-dimmed", { hasText: "noise" })).toHaveCount(1);
  await expect(page.getByRole("group", { name: "Why" })).toContainText("The assumption at line 6 is not needed.");
  await unspool.button("Hide").click();
  await expect(page.locator(".line-needed")).toHaveCount(0);

  await unspool.tab("SAT");
  await unspool.button("Search").click();
  await expect(unspool.panel).toContainText("This is a small solver");
  await unspool.button("Next conflict").click();
  await expect(page.locator(".story")).toContainText("Conflict");
  await expect(page.getByRole("table", { name: "Trail" })).toContainText(/bit \d of high#0, line 4/);
  await unspool.button("End").click();
  await expect(page.locator(".story")).toContainText("Unsatisfiable");
});

test("a student opens clauses, decides, sees the cut and the jump, goes back, and shares the step", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.tab("SAT");
  await unspool.button("Search").click();
  const open = (text: string) => page.getByLabel("Open DIMACS").setInputFiles({ name: "a.cnf", mimeType: "text/plain", buffer: Buffer.from(text) });
  await open("1 2 0\n2 and 3 0\n");
  await expect(unspool.panel.getByRole("alert")).toContainText("Line 2, column 3: and is no literal");

  await open("\ufeffc 1 <b>rain</b> \\N\r\n-1 -3 4 0\r\n-1 -3 -4 0\r\n2 5 0\r\n");
  const story = page.locator(".story");
  for (const variable of [/^x1/, /^x2/, /^x3/]) {
    const label = await story.getByRole("option").filter({ hasText: variable }).innerText();
    await story.getByLabel("Decide yourself").selectOption({ label });
    await unspool.button("Make it true").click();
    await expect(story).toContainText(`You decide that ${label} is true`);
  }
  await unspool.button("Next conflict").click();
  await expect(story).toContainText("It follows from x3 ∧ x1");
  const graph = page.getByRole("figure", { name: "Implication graph" });
  await expect(graph.locator(".cluster")).toContainText("past the cut");
  await expect(graph.locator(".node.path")).toContainText(["<b>rain</b> \\N", "x3"]);
  await unspool.button("Step").press("ArrowRight");
  await expect(story).toContainText("learns L1, ¬x3 ∨ ¬x1, and jumps back to level 1");
  await expect(page.getByRole("table", { name: "Trail" }).getByRole("row")).toHaveCount(1);
  await unspool.button("Back").click();
  await expect(page.getByRole("table", { name: "Trail" }).getByRole("row")).toHaveCount(4);

  const link = await unspool.share();
  const other = await (await page.context().browser()!.newContext({ serviceWorkers: "block" })).newPage();
  await other.goto(link);
  await expect(other.locator(".story")).toContainText("It follows from x3 ∧ x1");
  await other.close();
});
