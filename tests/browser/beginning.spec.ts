// What a newcomer tries first.

import { readFileSync } from "node:fs";
import { expect, pack, test } from "./unspool";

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

test("the welcome leads to the course, and stays away once it is dismissed", async ({ unspool, page }) => {
  await unspool.visit();
  const welcome = page.getByRole("complementary", { name: "Welcome" });
  await welcome.getByRole("link", { name: "Start the course" }).click();
  await expect(page).toHaveURL(/#lesson\/inputs$/);
  await expect(welcome).toHaveCount(0);
  await page.goBack();
  await unspool.button("Dismiss the welcome").click();
  await page.reload();
  await unspool.expectVerdict("unsafe");
  await expect(welcome).toHaveCount(0);
});

test("Help names the harness, the verdicts and the keys, and every link in the docs leads somewhere", async ({ unspool, page, request }) => {
  await unspool.visit();
  await unspool.button("Help").click();
  await expect(page.locator("#help")).toContainText(/nondet_int\(\).*__CPROVER_assume.*Bounded.*Ctrl\+Enter/);
  const links = new Set(await page.locator("#help a").evaluateAll((all) => all.map((link) => link.href)));
  for (const link of links) {
    const [address, anchor] = link.split("#");
    const response = await request.get(address);
    expect(response.ok(), link).toBe(true);
    const text = address.endsWith(".html") ? await response.text() : "";
    if (anchor) expect(text.includes(`id="${anchor}"`), link).toBe(true);
    for (const [, target] of text.matchAll(/(?:href|src)="([^":]+)"/g)) links.add(new URL(target, address).href);
  }
  expect([...links].some((link) => link.endsWith("docs/architecture.html"))).toBe(true);
});

test("a search for a bound says that time ran out, and is not repeated", async ({ unspool, page }) => {
  const source = "define void @f() {\n  br label %again\nagain:\n  br label %again\n}\n";
  await page.goto(`./${pack({ file: "endless.ll", source, options: { timeout: 2 } })}`);
  await unspool.expectVerdict("bounded");
  await unspool.button("Find the bound").click();
  await expect(page.getByText(/The search for a bound was given up: at bound \d+, the time limit/)).toBeVisible();
  const bound = page.getByLabel("Bound", { exact: true });
  await expect(bound).toHaveValue(/^\d+$/);
  const reached = await bound.inputValue();
  await expect(page.getByText(`This is at bound ${reached}.`)).toBeVisible();
  await page.reload();
  await expect(bound).toHaveValue(reached);
});

test("an example keeps its name when it is changed, and loses it when it is typed over", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.clickAt("return ", "(low + high)");
  await page.keyboard.insertText("0 * ");
  await expect(page).toHaveURL(/#draft/);
  await expect(page).toHaveTitle("binary-search · Unspool");
  await unspool.type("int nondet_int(void);\nint main(void) {\n  return 0;\n}\n");
  await expect(page).toHaveTitle("program · Unspool");
});
