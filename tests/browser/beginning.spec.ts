// What a newcomer tries first.

import { readFileSync } from "node:fs";
import { expect, test } from "./unspool";

test("the opening example turns safe under each textbook fix", async ({ unspool }) => {
  await unspool.visit();
  const source = readFileSync("static/examples/binary-search.c", "utf8");
  for (const fix of ["low + (high - low) / 2", "((unsigned)low + high) / 2", "((long)low + high) / 2"]) {
    await unspool.type(source.replace("(low + high) / 2", fix));
    await unspool.expectVerdict("safe");
  }
});

test("no verdict stands for a value that a field does not show", async ({ unspool, page }) => {
  await unspool.visit();
  const bound = page.getByLabel("Bound", { exact: true });
  for (const [text, problem] of [["", "Bound: the field is empty"], ["1,000", "Bound: 1,000 is not a whole number"]]) {
    await bound.fill("");
    await bound.pressSequentially(text);
    await expect(unspool.status).toContainText(problem);
    await unspool.expectVerdict("error");
  }
  await bound.fill("3");
  await expect(unspool.status).toHaveAttribute("data-verdict", "unsafe");
  await unspool.options((options) => options.getByLabel("Macros").pressSequentially("N = 5"));
  await unspool.expectVerdict("error");
  await expect(unspool.status).toContainText("Macros: = is not of the form");
  await unspool.button("LLVM IR").click();
  await expect(unspool.status).not.toContainText("Macros");
});

test("an error far down is shown, marked and linked, and a warning is not folded away", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.open("far.c", `int main(void) {${"\n".repeat(201)}  return missing;\n}\n`);
  await unspool.expectVerdict("error");
  await expect(page.locator(".line-failure")).toHaveText(/return missing/);
  await expect(page.locator(".line-failure")).toBeInViewport();
  await unspool.button("Go to line 202").click();
  await page.keyboard.insertText("0; int ");
  await expect(unspool.editor).toContainText("return 0; int missing;");
  await unspool.type("int main(void) {\n  int n = 0;\n  if (n = 1) return 1;\n}\n");
  await unspool.expectVerdict("safe");
  await expect(page.getByText(/^Warning, line 3/)).toBeVisible();
});

test("Tab indents for someone at work, and Escape lets them out", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type("int n;");
  await page.keyboard.press("Tab");
  expect(await unspool.editor.textContent()).toBe("  int n;");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(unspool.editor).not.toBeFocused();
});

test("dark is remembered", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.button("Light / dark").click();
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("at 1280 px the toolbar is one row, and the bound is not clipped", async ({ unspool, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await unspool.visit();
  await unspool.bound("auto");
  expect((await unspool.button("Check").boundingBox()).y).toBe((await unspool.button("Options").boundingBox()).y);
  expect(await page.getByLabel("Bound", { exact: true }).evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await expect(page.getByText(/^This is at bound \d/)).toBeVisible();
});

test("an embedded lesson has room to be read", async ({ unspool, page }) => {
  await page.setViewportSize({ width: 800, height: 560 });
  await page.goto("./?embed#lesson/unrolling");
  await unspool.expectVerdict("bounded");
  expect((await page.locator(".guide").boundingBox()).height).toBeGreaterThan(150);
  await expect(unspool.status).toBeInViewport();
});
