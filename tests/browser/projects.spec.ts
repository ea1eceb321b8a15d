// Several files, CBMC's commands and coverage.

import { Unspool, expect, test } from "./unspool";

const MAIN = `#include "stack.h"
int nondet_int(void);
int main(void) {
  push(1);
  if (nondet_int() == 7) push(2);
}`;
const STACK = `#include "stack.h"
static int cells[SIZE], top;
void push(int value) {
  cells[top] = value;
  top++;
}`;
const HEADER = "#define SIZE 1\nvoid push(int value);";

const tab = ({ page }: Unspool, name: string) => page.getByRole("group", { name: "Files" }).getByRole("button", { name });

async function name(unspool: Unspool, button: string, answer: string): Promise<void> {
  unspool.page.once("dialog", (dialog) => dialog.accept(answer));
  await unspool.button(button).click();
  await expect(tab(unspool, answer)).toHaveAttribute("aria-pressed", "true");
}

test("a project is written, checked, stepped across its files, shared and opened elsewhere", async ({ unspool, page, browser }) => {
  await unspool.visit();
  await unspool.button("New").click();
  await unspool.type(MAIN);
  await name(unspool, "Add a file", "include/stack.h");
  await unspool.type(HEADER);
  await name(unspool, "Add a file", "stak.c");
  await unspool.type(STACK.replace("top++;", "top++"));
  await name(unspool, "Rename this file", "stack.c");
  await expect(unspool.status).toContainText("In stack.c, line 5: expected ';'", { timeout: 60_000 });
  await unspool.type(STACK);
  await expect(unspool.status).toContainText("Invalid memory access in push at line 4 of stack.c");

  // The debugger stands in another file, but must not take the editor away from someone who types.
  await unspool.tab("Trace");
  await tab(unspool, "program.c").click();
  await unspool.type(MAIN.replace("7", "8"));
  await expect(unspool.status).toContainText("= 8");
  await expect(page.getByRole("slider")).toBeVisible();
  await unspool.button("Go to line 4 of stack.c").click();
  await expect(page.locator(".line-failure")).toHaveText("  cells[top] = value;");
  await page.getByRole("slider").press("Home");
  await expect(tab(unspool, "program.c")).toHaveAttribute("aria-pressed", "true");
  await page.getByRole("slider").press("End");
  await expect(page.locator(".line-current")).toHaveText("  cells[top] = value;");
  expect(await unspool.saved(unspool.button("Export test"))).toContain("-Iinclude -fcommon program.c stack.c program-test.c");

  const link = await unspool.share();
  const other = new Unspool(await (await browser.newContext()).newPage());
  await other.page.goto(link);
  await other.expectVerdict("unsafe");
  await tab(other, "include/stack.h").click();
  await other.type(HEADER.replace("1", "2"));
  await other.expectVerdict("safe");
  await other.page.reload();
  await tab(other, "stack.c").click();
  await other.button("Delete this file").click();
  await other.expectVerdict("unknown");
  await other.page.goBack();
  await other.expectVerdict("safe");
  await other.page.context().close();
});

test("several files open together, a CBMC command sets the options, and coverage is painted", async ({ unspool, page }) => {
  await unspool.visit();
  const texts = { "stack.c": STACK, "notes.txt": "", "stack.h": HEADER, "main.cpp": `extern "C" {\n${MAIN.replace("int main", "}\nint main")}` };
  const files = Object.entries(texts).map(([file, text]) => ({ name: file, mimeType: "text/plain", buffer: Buffer.from(text) }));
  await page.locator("input[type=file]").setInputFiles(files);
  await expect(page.getByRole("alert")).toContainText("Left out: 1 file");
  await unspool.expectVerdict("unsafe");
  await unspool.options(async (panel) => {
    await panel.getByLabel("From a CBMC command").fill("cbmc main.cpp stack.c --unwind 3 --cover branch --z3");
    await page.keyboard.press("Enter");
    await expect(panel.getByRole("list", { name: "Translation" })).toContainText("--z3 does nothing here");
  });
  await expect(page.getByLabel("Bound", { exact: true })).toHaveValue("3");
  await expect(page.locator(".goals summary")).toHaveText("2 tests cover 4 of 4 goals.");
  await tab(unspool, "main.cpp").click();
  await expect(page.locator(".heat.covered").last()).toHaveText("✓ 2/2");
  expect(await unspool.saved(unspool.button("Export the tests"))).toContain("#if TEST == 2");
});
