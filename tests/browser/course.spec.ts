// Lessons and exercises.

import type { Locator } from "@playwright/test";
import { Unspool, expect, test, unpack } from "./unspool";

async function answer({ page }: Unspool, lines: string): Promise<void> {
  await page.locator(".line-answer").first().click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.insertText(lines);
}

async function expectJudged(unspool: Unspool, result: string): Promise<Locator> {
  const pane = unspool.page.getByRole("region", { name: "Lesson" });
  await unspool.button("Judge my answer").click();
  await expect(pane.locator(".result")).toHaveAttribute("data-result", /passed|failed/, { timeout: 180_000 });
  expect(await pane.locator(".result").getAttribute("data-result"), await pane.innerText()).toBe(result);
  return pane;
}

test("a lesson opens on its tab, its steps have addresses, and it leads on to the next", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.button("Course").click();
  await page.getByRole("link", { name: "Unrolling a loop" }).click();
  await expect(page).toHaveURL(/#lesson\/unrolling$/);
  await unspool.expectVerdict("bounded");
  await expect(page.getByRole("tab", { selected: true })).toContainText("Graphs");
  await page.getByRole("link", { name: "Raise the bound to 3" }).click();
  await expect(page).toHaveURL(/#lesson\/unrolling\/three$/);
  await unspool.expectVerdict("safe");
  await page.goBack();
  await expect(page.getByLabel("Bound", { exact: true })).toHaveValue("2");
  await page.getByRole("link", { name: "Next:" }).click();
  await expect(page.getByRole("heading", { name: "A bug at iteration 11" })).toBeVisible();
  await unspool.button("Close").click();
  await expect(page.getByRole("region", { name: "Lesson" })).toHaveCount(0);
});

test("an exercise is failed by assume(0) and passed by a real answer", async ({ unspool, page }) => {
  await page.goto("./#lesson/vacuous/exercise");
  await unspool.expectVerdict("unsafe");
  const starter = await unspool.editor.innerText();
  await unspool.clickAt("assert(", "n * n");
  await page.keyboard.type("1 || ");
  await unspool.type("int main(void) {}");
  expect(await unspool.editor.innerText()).toBe(starter);

  await answer(unspool, "assume(0);");
  await expect(await expectJudged(unspool, "failed")).toContainText("The proof is vacuous");
  await answer(unspool, "assume(n >= 0 && n <= 46340);");
  await expect(page.locator(".result")).toHaveAttribute("data-result", "none");
  await expect((await expectJudged(unspool, "failed")).locator(".missed")).toHaveText([/not get through your answer when .* = -\d+/]);
  await answer(unspool, "assume(n >= -46340 && n <= 46340);");
  await expectJudged(unspool, "passed");

  await page.reload();
  await expect(unspool.editor).toContainText("-46340");
  await unspool.button("Start again").click();
  await expect(unspool.editor).not.toContainText("-46340");
  await page.goBack();
  await expect(unspool.editor).toContainText("-46340");
});

test("an author sets an exercise, and the student's options do not sway the judge", async ({ unspool, page, browser }) => {
  await unspool.visit();
  await unspool.open("half.ll", "define i8 @f(i8 %n) {\n  %d = add i8 %n, 0\n  %q = udiv i8 100, %d\n  ret i8 %q\n}\n");
  await unspool.button("Share").click();
  await page.getByText("Set it as an exercise").click();
  await page.getByLabel("Task").fill("Keep `%d` from being *zero*.");
  await page.getByLabel("Lines to edit").fill("9");
  await unspool.button("Make the link").click();
  await expect(page.getByRole("alert")).toContainText("between 1 and 5");
  await page.getByLabel("Lines to edit").fill("2");
  await unspool.button("Make the link").click();
  await expect(page.getByRole("alert")).toContainText(/Your answer, in the editor, does not pass.*Division by zero/);
  await page.keyboard.press("Escape");
  await unspool.type("define i8 @f(i8 %n) {\n  %d = or i8 %n, 33\n  %q = udiv i8 100, %d\n  ret i8 %q\n}\n");
  await unspool.button("Share").click();
  await page.getByLabel("Begin with").fill("  %d = or i8 %n, 2");
  await unspool.button("Make the link").click();
  await expect(page.getByRole("alert")).toContainText("passes already");
  await page.getByLabel("Begin with").fill("  %d = add i8 %n, 0");
  await unspool.button("Add a faulty variant").click();
  await page.getByLabel("Goal", { exact: true }).fill("It can be large");
  await page.getByLabel("Replace", { exact: true }).fill("udiv i8 100, %d");
  await page.getByLabel("With", { exact: true }).fill("add nuw i8 100, %d");
  await unspool.button("Make the link").click();
  await expect(page.getByText("now sets the exercise")).toBeVisible();
  expect(JSON.stringify(unpack(await page.getByLabel("Link", { exact: true }).inputValue()))).not.toContain("33");

  const student = new Unspool(await browser.newPage());
  await student.page.goto(await page.getByLabel("Link", { exact: true }).inputValue());
  await student.options((options) => options.getByLabel("Division by zero", { exact: true }).uncheck());
  await student.expectVerdict("safe");
  await expect(await expectJudged(student, "failed")).toContainText("Division by zero");
  await answer(student, "%d = add i8 0, 1");
  await expectJudged(student, "failed");
  await answer(student, "%d = or i8 %n, 1");
  await expectJudged(student, "passed");
  await student.page.close();
});

test("a claim is proved for all inputs, and a way out is refused under any name", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type("int sign(int n) {\n  return (n > 0) - (n < 0);\n}\nint main(void) {\n  int n = nondet_int();\n  return sign(n);\n}\n");
  await unspool.button("Share").click();
  await page.getByText("Set it as an exercise").click();
  await expect(page.getByLabel("Link", { exact: true })).toBeHidden();
  await page.getByLabel("Task").fill("Give the sign.");
  await page.getByLabel("Lines to edit").fill("2");
  await unspool.button("Add a claim").click();
  await page.getByLabel("Goal", { exact: true }).fill("It is the sign");
  await page.getByLabel("Expression", { exact: true }).fill("sign(n)");
  await page.getByLabel("Reference", { exact: true }).fill("n < 0 ? -1 : n != 0");
  await unspool.button("Make the link").click();
  await expect(page.getByText("now sets the exercise")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(unspool.editor).not.toContainText("n > 0");

  await answer(unspool, "if (n != 1) _Exit(0); return 1;");
  await expect(await expectJudged(unspool, "failed")).toContainText("without ending the program early. See line 3.");
  await answer(unspool, "return n == 777 ? 0 : n > 0 ? 1 : -!!n;");
  await expect(await expectJudged(unspool, "failed")).toContainText("sign(n) has the wrong value when n = 777.");
  await answer(unspool, "int exit_code = n > 0; return exit_code - (n < 0);");
  await expectJudged(unspool, "passed");
});

test("a missed goal leads to its counterexample, and the answer stays", async ({ unspool, page, context }) => {
  await page.goto("./#lesson/inputs/exercise");
  await unspool.expectVerdict("safe");
  await answer(unspool, "assert(m >= a && m >= b && (m == a || m == b || m == 55));");
  const missed = (await expectJudged(unspool, "failed")).locator(".missed");
  await expect(missed).toHaveText([/every wrong result.*m = 55/]);
  const [opened] = await Promise.all([context.waitForEvent("page"), missed.getByRole("link").click()]);
  await new Unspool(opened).expectVerdict("unsafe");
  await expect(new Unspool(opened).status).toContainText("m = 55");
  await expect(unspool.editor).toContainText("m == 55");
});

test("beside a lesson, the editor has room for 60 characters", async ({ unspool, page }) => {
  await page.goto("./#lesson/adder");
  await unspool.expectVerdict("unsafe");
  await unspool.type(`; ${"wide ".repeat(11)}end\n${";\n".repeat(60)}`);
  await page.keyboard.press("ControlOrMeta+Home");
  const height = async (line) => (await page.locator(".cm-line").nth(line).boundingBox()).height;
  expect(await height(0)).toBeCloseTo(await height(1));
});
