// A teacher's course, from putting it together to marking what comes back.

import { readFile } from "node:fs/promises";
import { Unspool, expect, pack, test, unpack } from "./unspool";

const PROGRAM = "define i8 @f(i8 %n) {\n  %d = or i8 %n, 33\n  %q = udiv i8 100, %d\n  ret i8 %q\n}\n";

async function openTool({ page }: Unspool, name: string): Promise<void> {
  await page.getByRole("button", { name: "Course", exact: true }).click();
  await page.getByRole("button", { name }).click();
}

async function judged(unspool: Unspool): Promise<string> {
  const result = unspool.page.locator(".result");
  await unspool.button("Judge my answer").click();
  await expect(result).toHaveAttribute("data-result", /passed|failed/, { timeout: 180_000 });
  return result.getAttribute("data-result");
}

test("a course goes out as a link or a file, and its answers come back and are marked", async ({ unspool, page, browser }) => {
  await unspool.visit();
  await unspool.open("half.ll", PROGRAM);
  await unspool.button("Share").click();
  await page.getByText("Set it as an exercise").click();
  await page.getByLabel("Task").fill("Keep `%d` from being zero.");
  await page.getByLabel("Lines to edit").fill("2");
  await page.getByLabel("Begin with").fill("  %d = add i8 %n, 0");
  await unspool.button("Make the link").click();
  await expect(page.getByText("now sets the exercise")).toBeVisible();
  await page.keyboard.press("Escape");

  await openTool(unspool, "Put a course together");
  await unspool.button("Make the course's link").click();
  await expect(page.getByRole("alert")).toContainText("needs a title and a lesson");
  await page.getByLabel("Course title").fill("<b>Spring</b>");
  await unspool.button("Add a lesson").click();
  await page.getByLabel("Lesson title").fill("Halves");
  await unspool.button("Take the editor's exercise").click();
  await page.getByLabel("Or copy").selectOption("Poison");
  await page.reload();
  await openTool(unspool, "Put a course together");
  await unspool.button("Make the course's link").click();
  const [link, file] = [await page.getByLabel("Course link").inputValue(), await unspool.saved(unspool.button("Save as a file"))];
  expect(file).not.toMatch(/%n, 33|%frozen/);

  const student = new Unspool(await browser.newPage());
  await student.page.goto(link);
  await expect(student.page.getByRole("heading", { name: "Exercise: Halves" })).toBeVisible();
  await student.page.locator(".line-answer").click();
  await student.page.keyboard.press("End");
  await student.page.keyboard.press("Shift+Home");
  await student.page.keyboard.insertText("%d = or i8 %n, 1");
  expect(await judged(student)).toBe("passed");
  await student.page.getByRole("link", { name: "Next: Poison" }).click();
  await student.page.reload();
  await student.choose("spring.course.json", `\ufeff${file}`);
  await expect(student.page.getByRole("heading", { name: "Exercise: Halves" })).toBeVisible();
  await student.button("Course").click();
  const listing = student.page.getByRole("region", { name: "<b>Spring</b>" });
  await expect(listing).toContainText("1 of 2 exercises passed");
  await expect(listing.getByRole("link", { name: /Halves ?, passed/ })).toBeVisible();
  await student.page.getByLabel("Your name").fill("=Zoë");
  const handedIn = await student.saved(student.button("Save my answers to hand in"));
  await student.page.close();

  const forged = unpack(`#${JSON.parse(handedIn).answers[0]}`);
  forged.source = forged.source.replace("%n, 1", "%n, 0");
  forged.options = forged.exercise.options = { checks: "none" };
  await page.keyboard.press("Escape");
  await openTool(unspool, "Mark answers");
  await page.getByLabel("Your link").fill(link);
  await page.getByLabel("Answers", { exact: true }).fill(`Name;Link\nForger;${pack(forged)}\nCut;${pack(forged).slice(0, 40)}`);
  await page.getByLabel("Add lists or files").setInputFiles({ name: "z.answers.json", mimeType: "text/plain", buffer: Buffer.from(handedIn) });
  await expect(page.getByText("1 student from files")).toBeVisible();
  await unspool.button("Mark").click();
  await expect(page.locator(".totals")).toHaveText("1 passed, 1 failed, 1 broken, 1 missing");
  await expect(page.getByRole("row", { name: "Forger" })).toContainText("Division by zero");
  const [download] = await Promise.all([page.waitForEvent("download"), unspool.button("Save as CSV").click()]);
  expect(await readFile(await download.path(), "utf8")).toMatch(/^\ufeff"Name".*"'=Zoë","Halves","passed"/s);
  await page.goto(await page.getByRole("row", { name: /Zoë Halves/ }).getByRole("link").getAttribute("href"));
  await expect(unspool.editor).toContainText("%n, 1");
});

test("an input is an answer, and it outlasts a change of options and a reload", async ({ unspool, page }) => {
  await page.goto("./#lesson/propagation/exercise");
  await unspool.expectVerdict("unsafe");
  expect(await judged(unspool)).toBe("failed");
  for (const name of ["a", "c", "e", "f"]) {
    await unspool.panel.getByLabel(`Value of ${name}`).fill("1");
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(/#draft/);
    await expect(page.getByText("Running the program")).toHaveCount(0);
  }
  await expect(page.locator(".ending.failed")).toBeVisible();
  await unspool.bound("3");
  await page.reload();
  expect(await judged(unspool)).toBe("passed");
});

test("a rule is an answer, and an exercise's other files are locked", async ({ unspool, page }) => {
  await page.goto("./#lesson/precondition/exercise");
  await unspool.expectVerdict("safe");
  expect(await judged(unspool)).toBe("failed");
  await unspool.panel.getByRole("textbox").first().press("ControlOrMeta+a");
  await page.keyboard.insertText("rule mine: eq(and(xor(x, #c), #d), and(x, #d)) => true if eq(and(#d, #c), 0)");
  await unspool.panel.getByRole("button", { name: "Switch on" }).click();
  await unspool.expectVerdict("safe");
  expect(await judged(unspool)).toBe("passed");

  await page.goto("./#lesson/harness/exercise");
  await unspool.button("queue.c").click();
  await unspool.type("int gone;");
  await expect(unspool.editor).toContainText("queue_take");
  await expect(page.getByRole("button", { name: "Delete this file" })).toHaveCount(0);
});
