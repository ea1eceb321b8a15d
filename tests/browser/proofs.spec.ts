// Proofs for every bound.

import { expect, test } from "./unspool";

const countdown = (clause = ""): string => `#include <assert.h>
int nondet_int(void);
int main(void) {
  int fuel = nondet_int(), burnt = 0, tank = fuel;
  if (fuel < 0) return 0;
  while (fuel > 0) ${clause} {
    fuel--;
    burnt++;
  }
  assert(burnt == tank);
}
`;

test("a bounded verdict is proved, and the invariants that are written into the source prove it alone", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(countdown());
  await unspool.expectVerdict("bounded");
  await expect(page.getByRole("tab", { name: /^Proof/ })).toHaveCount(0);
  await unspool.button("Prove for every bound").click();
  await unspool.expectVerdict("safe");
  const loop = unspool.panel.getByRole("region", { name: "Loop main.0" });
  await expect(loop.getByRole("list", { name: "Obligations" }).getByRole("listitem")).toHaveText([
    "✓ holds on entry: proved",
    "✓ is kept by a round: proved",
    "✓ gives the checks: proved",
  ]);
  await expect(loop.getByRole("list", { name: "Invariants" })).toContainText("fuel >= 0");
  await loop.getByText("Candidates that were dropped").click();
  await expect(loop.locator(".dropped")).toContainText(/is false after a round, with \w+ = \d/);

  await unspool.button("Write into the source").click();
  await expect(unspool.editor).toContainText("__CPROVER_loop_invariant(fuel >= 0)");
  await unspool.panel.getByLabel("Infer invariants").uncheck();
  await unspool.expectVerdict("safe");
  await expect(loop).not.toContainText("inferred");
});

test("a counterexample to induction is marked, stepped through and shared, and a stronger invariant ends it", async ({ unspool, page, browser }) => {
  await unspool.visit();
  await unspool.type(countdown());
  await unspool.button("Prove for every bound").click();
  await unspool.panel.getByLabel("Infer invariants").uncheck();
  await unspool.type(countdown("__CPROVER_loop_invariant(fuel >= 0 && burnt <= 1000)"));
  await unspool.expectVerdict("bounded");
  await expect(unspool.panel).toContainText("✕ is kept by a round: failed");
  await expect(unspool.panel.getByRole("note")).toContainText(/burnt = 1000.*burnt = 1001.*may be that no run gets there/);

  await unspool.button("Step through it").click();
  await expect(unspool.panel.getByRole("note")).toContainText("Counterexample to induction");
  await expect(unspool.panel).toContainText("Step 1 of");
  await expect(page.locator(".line-current")).toContainText("while (fuel > 0)");
  await expect(unspool.panel.locator(".debugger")).toContainText(/burnt\s*int\s*1000/);
  await unspool.button("Failure").click();
  await expect(unspool.panel.locator(".debugger")).toContainText(/burnt\s*int\s*1001/);

  const other = await browser.newPage();
  await other.goto(await unspool.share());
  await expect(other.locator(".ending")).toContainText("Broken invariant");
  await other.close();

  await unspool.tab("Proof");
  await unspool.type(countdown("__CPROVER_loop_invariant(fuel >= 0 && fuel <= tank && burnt == tank - fuel)"));
  await unspool.expectVerdict("safe");
  await expect(unspool.panel.getByRole("note")).toHaveCount(0);
});
