// Links and drafts of each format.

import { readFileSync } from "node:fs";
import { type Unspool, expect, pack, test, unpack } from "./unspool";

/** The files in links/ were made when their format was new. They must never be changed or made again. */
const stored = (name: string): string => readFileSync(`tests/browser/links/${name}`, "utf8").trim();

test("a course and a file of answers in format 4 open whole, a schedule among them", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.choose("v4.course.json", stored("v4.course.json"));
  await expect(page.getByRole("heading", { name: "A lost update" })).toBeVisible();
  await unspool.button("Course").click();
  await unspool.button("Mark answers").click();
  await page.getByLabel("Against").selectOption("Kept");
  await page.getByLabel("Add lists or files").setInputFiles("tests/browser/links/v4.answers.json");
  await expect(page.getByText("1 student from files")).toBeVisible();
  await unspool.button("Mark").click();
  await expect(page.locator(".totals")).toHaveText("4 passed");
});

test.describe("what was stored in format 3 opens whole:", () => {
  async function expectProject(unspool: Unspool): Promise<void> {
    await unspool.expectVerdict("unsafe");
    await expect(unspool.page.locator(".files .file")).toHaveText(["main.c", "low.h", /low\.c/]);
    await unspool.options((options) => expect(options.getByLabel(/conversion/i).first()).toBeChecked());
  }

  test("a link to a project", async ({ unspool, page }) => {
    await page.goto(`./#${stored("v3-project.link")}`);
    await expectProject(unspool);
  });

  test("a draft", async ({ unspool, page }) => {
    await page.addInitScript((drafts) => Object.assign(localStorage, JSON.parse(drafts)), stored("v3-drafts.json"));
    await page.goto("./");
    await expectProject(unspool);
  });
});

test.describe("what was stored in format 2 opens whole:", () => {
  async function expectRun(unspool: Unspool): Promise<void> {
    await unspool.expectVerdict("unsafe");
    await expect(unspool.premises).toHaveText([/sensor is a stub/, /one layout/]);
    await expect(unspool.panel.getByRole("textbox", { name: "reading" })).toHaveValue("12345");
    await expect(unspool.panel.locator(".ending")).toContainText("If malloc at line 6 fails");
    await unspool.options((options) => expect(options.getByLabel("Stack size")).toHaveValue("64K"));
  }

  test("a link to a run with a changed input", async ({ unspool, page }) => {
    await page.goto(`./#${stored("v2-trace.link")}`);
    await expectRun(unspool);
  });

  test("a draft", async ({ unspool, page }) => {
    await page.addInitScript((drafts) => Object.assign(localStorage, JSON.parse(drafts)), stored("v2-drafts.json"));
    await page.goto("./");
    await expectRun(unspool);
  });

  test("an answer to an exercise that was set in format 1", async ({ unspool, page }) => {
    await page.goto(`./#${stored("v2-answer.link")}`);
    await unspool.expectVerdict("safe");
    await unspool.button("Judge my answer").click();
    await expect(page.locator(".result")).toHaveAttribute("data-result", "passed", { timeout: 180_000 });
  });
});

test.describe("what was stored in format 1 opens whole:", () => {
  const fixture = (name: string): string => stored(`v1-${name}`);

  async function expectTrace(unspool: Unspool): Promise<void> {
    await unspool.expectVerdict("unsafe");
    await expect(unspool.editor).toContainText("Größe ≤ 配列");
    await expect(unspool.page.getByLabel("Bound", { exact: true })).toHaveValue("3");
    await expect(unspool.panel).toContainText("Step 5 of");
    await expect(unspool.page.locator(".line-current")).toHaveText("int sum = 0;");
    await unspool.options((options) => expect(options.getByLabel("Target").locator(":checked")).toContainText("i386"));
  }

  test("a link to a step of a counterexample", async ({ unspool, page }) => {
    await page.goto(`./#${fixture("trace.link")}`);
    await expectTrace(unspool);
    await expect(unspool.panel.getByRole("textbox", { name: "step" })).toHaveValue("-1431655765");
    await unspool.tab("Rewrites");
    await expect(unspool.panel.getByRole("checkbox", { name: "add-zero", exact: true })).not.toBeChecked();
  });

  test("a draft", async ({ unspool, page }) => {
    await page.addInitScript((drafts) => Object.assign(localStorage, JSON.parse(drafts)), fixture("drafts.json"));
    await page.goto("./");
    await expectTrace(unspool);
  });

  test("a link with a rule that was forced on", async ({ unspool, page }) => {
    await page.goto(`./#${fixture("own-rule.link")}`);
    await unspool.expectVerdict("safe");
    await expect(unspool.status).toContainText("UNSOUND");
    await expect(unspool.panel.getByRole("textbox", { name: "Your rules" })).toContainText("printed-a22f");
  });

  test("a link to an exercise", async ({ unspool, page }) => {
    await page.goto(`./#${fixture("exercise.link")}`);
    const pane = page.getByRole("region", { name: "Lesson" });
    await expect(pane).toContainText("Keep %d from being zero.");
    await expect(page.locator(".line-answer")).toHaveText("%d = add i8 %n, 0");
    await unspool.button("Judge my answer").click();
    await expect(pane.locator(".result")).toHaveAttribute("data-result", "failed");
    await expect(pane).toContainText("It can be large");
  });
});

const UNTESTED = `declare ptr @malloc(i64)
declare void @report(ptr)
define void @main() {
  %block = call ptr @malloc(i64 1)
  store i8 1, ptr %block
  call void @report(ptr %block)
  ret void
}
`;

test.describe("the defaults of format 1", () => {
  test("are in sight where they matter, and can be switched off", async ({ unspool, page }) => {
    const address = pack({ file: "old.ll", source: UNTESTED }, 1);
    await page.goto(`./${address}`);
    await unspool.expectVerdict("safe");
    await expect(unspool.premises).toHaveText([/Allocation is assumed to succeed/, /report is a stub/]);
    expect(new URL(page.url()).hash).toBe(address);
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
    expect(unpack(await unspool.share())).toEqual({
      file: "old.ll",
      source: UNTESTED,
      options: { "malloc-succeeds": true, stub: ["all"] },
    });

    await unspool.premises.last().getByRole("button", { name: "Switch off" }).click();
    await unspool.expectVerdict("unknown");
    await unspool.premises.getByRole("button", { name: "Switch off" }).click();
    await unspool.expectVerdict("unsafe");
    await page.reload();
    await unspool.expectVerdict("unsafe");
    await expect(unspool.premises).toHaveCount(0);
  });

  test("do not linger where they do not matter", async ({ unspool, page }) => {
    await page.goto(`./${pack({ file: "old.ll", source: "define void @main() {\n  ret void\n}\n" }, 1)}`);
    await unspool.expectVerdict("safe");
    await expect(unspool.premises).toHaveCount(0);
    await unspool.type(UNTESTED);
    await unspool.expectVerdict("unsafe");
    expect(unpack(await unspool.share()).options).toBeUndefined();
  });

  test("wait for a program that can be checked, through a reload too", async ({ unspool, page }) => {
    await page.goto(`./${pack({ file: "old.ll", source: "define" }, 1)}`);
    await unspool.expectVerdict("error");
    await unspool.type("define void");
    await expect(page).toHaveURL(/#draft\//);
    await page.reload();
    await unspool.type(UNTESTED.replace(/.*@report.*\n/g, ""));
    await unspool.expectVerdict("safe");
    expect(unpack(await unspool.share()).options).toEqual({ "malloc-succeeds": true });
  });

  test("still judge an exercise", async ({ unspool, page }) => {
    await page.goto(`./#${stored("v1-answer.link")}`);
    await unspool.expectVerdict("safe");
    await unspool.premises.getByRole("button", { name: "Switch off" }).click();
    await unspool.expectVerdict("unsafe");
    await unspool.button("Judge my answer").click();
    await expect(page.locator(".result")).toHaveAttribute("data-result", "passed", { timeout: 180_000 });
  });
});

test("a draft of format 1 is left as it is until it changes, and an old tab's later work is kept too", async ({ unspool, page }) => {
  const draftOf = (source: string): string => JSON.stringify({ saved: Date.now(), link: { file: "old.ll", source } });
  const before = draftOf(UNTESTED);
  await unspool.visit();
  await page.evaluate((text) => localStorage.setItem("unspool/draft/1", text), before);
  await page.goto("./#draft/1");
  await unspool.expectVerdict("safe");
  expect(await page.evaluate(() => ({ ...localStorage }))).toEqual({ "unspool/draft/1": before });

  await unspool.type(`; new\n${UNTESTED}`);
  await unspool.expectVerdict("safe");
  await page.reload();
  await expect(page).toHaveURL(/#draft\/1$/);
  await unspool.expectVerdict("safe");
  await expect(unspool.premises).toHaveCount(2);
  // The release of format 1 reads `link`. Finding the draft changed, it carries on in a copy.
  expect(await page.evaluate(() => JSON.parse(localStorage["unspool/draft/1"]).link)).toBeUndefined();
  await page.evaluate((text) => localStorage.setItem("unspool/draft/2", text), draftOf(`; old tab\n${UNTESTED}`));
  for (const [place, text] of ["; old tab", "; new"].entries()) {
    await unspool.button("Drafts").click();
    await page.locator("#drafts").getByRole("link").nth(place).click();
    await expect(unspool.editor).toContainText(text);
    await unspool.expectVerdict("safe");
  }
});

test("saved inputs that no longer fit give way to the solver's", async ({ unspool, page }) => {
  const view = { tab: "trace", trace: { run: { inputs: "program.start:main(1)/main:gone(1)=r0:1" } } };
  await page.goto(`./${pack({ file: "a.ll", source: UNTESTED, view })}`);
  await unspool.expectVerdict("unsafe");
  await expect(unspool.panel).toContainText("no longer fit");
  await unspool.button("Show the solver's counterexample").click();
  await expect(unspool.panel.locator(".ending")).toContainText("invalid memory access");
});
