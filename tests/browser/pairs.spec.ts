// Two functions that are compared.

import { type Unspool, expect, test } from "./unspool";

const WRONG = `define i8 @src(i8 %x, i8 %y) {
  %negated = sub i8 0, %y
  %r = add nsw i8 %x, %negated
  %half = ashr i8 %r, 1
  ret i8 %half
}

define i8 @tgt(i8 %x, i8 %y) {
  %r = sub nsw i8 %x, %y ; shorter
  %half = ashr i8 %r, 1
  ret i8 %half
}
`;

const MEANS = `unsigned careful(unsigned a, unsigned b) {
  unsigned low = a < b ? a : b;
  unsigned mean = low + (a + b - 2 * low) / 2;
  return mean;
}

unsigned quick(unsigned a, unsigned b) {
  unsigned mean = (a + b) / 2;
  return mean;
}
`;

const side = (unspool: Unspool, name: string) => unspool.panel.getByRole("region", { name, exact: true });

test("a wrong pair shows its input, is stepped to the difference, shared and repaired", async ({ unspool, page }) => {
  await unspool.visit();
  await expect(page.getByRole("tab", { name: /^Pair/ })).toBeHidden();
  await unspool.type(WRONG);
  await unspool.expectVerdict("unsafe");
  await unspool.button("Show side by side").click();
  await expect(page.getByLabel("Value of y")).toHaveValue("-128");
  await expect(unspool.panel).toContainText("First difference.");
  await expect(side(unspool, "tgt")).toContainText(/%r = poison\s*Poison arises here: .* but the instruction is nsw/);

  await unspool.button("Start").click();
  await expect(side(unspool, "src")).toContainText("%negated = -128");
  await expect(side(unspool, "tgt")).not.toContainText("poison");
  for (const _ of [1, 2]) await page.keyboard.press("ArrowRight");
  await expect(side(unspool, "tgt")).toContainText("%half = poison");
  const link = await unspool.share();

  await page.getByRole("button", { name: "Drop nsw from %r in tgt" }).click();
  await expect(unspool.editor).toContainText("%r = sub i8 %x, %y ; shorter");
  await unspool.expectVerdict("safe");
  await expect(unspool.status).toContainText("tgt may stand for src");

  await page.goto("about:blank");
  await page.goto(link);
  await expect(unspool.panel).toContainText("Step 3 of 4");
  await page.getByLabel("Value of y").fill("0");
  await page.keyboard.press("Enter");
  await unspool.button("End").click();
  await expect(unspool.panel).toContainText("No check fails");
});

test("two functions of C are stepped by their variables, and one is compared with itself optimised", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(MEANS);
  await unspool.expectVerdict("error");
  await unspool.options((panel) => panel.getByLabel("Compare").fill("careful, quick"));
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Pair");
  await expect(unspool.panel).toContainText(/First difference. In careful, mean = \d+; in quick, mean = \d+/);

  await unspool.options((panel) => panel.getByLabel("Compare").fill(""));
  await unspool.button("Check the optimiser").click();
  await unspool.expectVerdict("safe");
  await expect(side(unspool, "careful.O0")).toContainText("alloca");
  await expect(side(unspool, "careful")).toContainText("llvm.umin");
  await page.getByLabel("Function", { exact: true }).selectOption("quick");
  await expect(side(unspool, "quick")).toContainText("lshr");

  await unspool.type("int main(void) { return 0; }");
  await expect(unspool.status).toContainText("no function quick");
  await unspool.page.locator(".verdict").getByRole("button", { name: "Stop comparing" }).click();
  await unspool.expectVerdict("safe");
});
