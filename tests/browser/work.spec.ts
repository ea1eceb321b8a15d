// Whatever a user types or opens is kept.

import { readFile } from "node:fs/promises";
import { expect, test, unpack } from "./unspool";

const RULE = "rule mine: sub(x, x) => 0";

test("a rule or a term typed on an untouched example survives a reload, and an example does not replace it", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.tab("Rewrites");
  for (const [bench, label, text] of [["Scratchpad", "Term", "add(x:8, 0)"], ["Write a rule", "Your rules", RULE]]) {
    await unspool.panel.getByText(bench, { exact: true }).click();
    const field = unspool.panel.getByRole("textbox", { name: label });
    await field.press("ControlOrMeta+a");
    await page.keyboard.insertText(text);
    await expect(page).toHaveURL(/#draft/);
    await page.reload();
    await expect(field).toHaveText(text);
    await unspool.share();
  }
  await unspool.panel.getByLabel("Start from").selectOption("Only true for bytes");
  await expect(unspool.panel.getByRole("textbox", { name: "Your rules" })).toContainText(/rule mine.*rule full-mask/s);
});

test("the form for an exercise survives a reload, and stays out of links", async ({ unspool, page }) => {
  await unspool.visit();
  const task = async () => {
    await unspool.button("Share").click();
    await page.getByLabel("Link", { exact: true }).waitFor();
    await page.getByText("Set it as an exercise").click();
    return page.getByLabel("Task");
  };
  await (await task()).fill("Mend the midpoint.");
  await expect(page).toHaveURL(/#draft/);
  await page.reload();
  await expect(await task()).toHaveValue("Mend the midpoint.");
  expect(JSON.stringify(unpack(await page.getByLabel("Link", { exact: true }).inputValue()))).not.toContain("Mend the");
});

test("an answer is still there after the lesson, and after Close", async ({ unspool, page }) => {
  await page.goto("./#lesson/midpoint/exercise");
  await unspool.clickAt("begin ", "answer");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  await page.keyboard.insertText(" /* my answer */");
  await expect(page).toHaveURL(/#draft/);
  const draft = page.url();
  await page.getByRole("link", { name: "Back to the lesson" }).click();
  await page.getByRole("link", { name: "Do the exercise" }).click();
  await expect(unspool.editor).toContainText("my answer");
  await unspool.button("Close").click();
  await expect(page).not.toHaveURL(draft);
  await page.goto(draft);
  await expect(unspool.button("Judge my answer")).toBeVisible();
});

test("a file comes back as it was opened", async ({ unspool, page }) => {
  await unspool.visit();
  const contents = "\uFEFF_Float128 wide;\r\nint main(void) { return 0; }\r\n";
  await unspool.open("from-gcc.i", contents);
  await expect(page).toHaveURL(/#draft/);
  await page.reload();
  await unspool.expectVerdict("safe");
  await unspool.button("Download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), unspool.button("Source .i").click()]);
  expect(download.suggestedFilename()).toBe("from-gcc.i");
  expect(await readFile(await download.path())).toEqual(Buffer.from(contents));
});

test("a Latin-1 string keeps its bytes, and options that are left behind are mentioned", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.bound("7");
  await expect(page).toHaveURL(/#draft/);
  const source = '#include <assert.h>\nint main(void) { assert(sizeof "caf\xe91" == 6 && "\xe9"[0] == -23); }\n';
  await unspool.open("latin.c", Buffer.from(source, "latin1"));
  await expect(page.getByRole("alert")).toContainText(/not all UTF-8. From line 2 on.*default options/);
  await unspool.expectVerdict("safe");
});

test("the browser is asked to keep the drafts, and all can be saved as one file", async ({ unspool, page }) => {
  await page.addInitScript(() => (navigator.storage.persist = async () => (window.asked = true)));
  await unspool.visit();
  for (const name of ["one", "two"]) await unspool.open(`${name}.ll`, `define void @${name}() {\n  ret void\n}\n`);
  await unspool.button("Drafts").click();
  const saved = await unspool.saved(unspool.button("Save all as one file"));
  expect(saved.match(/^http.*/gm).map((link) => unpack(link).file)).toEqual(["two.ll", "one.ll"]);
  expect(saved).toContain("define void @one()");
  expect(await page.evaluate(() => window.asked)).toBe(true);
});
