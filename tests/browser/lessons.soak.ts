// The whole course in the page: each verdict that a lesson states, and each model answer and cheat.

import { existsSync, readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { expect, pack, test } from "./unspool";

const read = (name: string): string => readFileSync(`static/lessons/${name}`, "utf8");
const weeks = parse(read("course.toml")).weeks as { title: string; lessons: string[] }[];

function lesson(name: string) {
  const [, head, text] = read(`${name}.md`).split("+++\n");
  return { head: parse(head) as any, text: text.split("## Exercise\n")[0] };
}

/** Each verdict in bold, by the step that was last linked before it. */
function claims(text: string): Map<string, string> {
  const found = new Map<string, string>();
  let step = "";
  for (const [, linked, verdict] of text.matchAll(/\]\(#([\w-]*)\)|\*\*(\w+)\*\*/g)) {
    if (verdict) found.set(step, verdict);
    else step = linked;
  }
  return found;
}

/** The solution, and what `answers.txt` lists, each with a part of what the judge says against it. */
function answers(name: string, solution: string | string[]): [string[], string | undefined][] {
  const listed = readFileSync("tests/course/answers.txt", "utf8").split(`\n# ${name}\n`)[1].split("\n\n")[0];
  const others = listed.trim().split("\n").map((line): [string[], string | undefined] => {
    const [, lines, why] = /^wrong (.*) => (.*)$/.exec(line) ?? /^right (.*)$/.exec(line);
    return [lines.split(" ## "), why];
  });
  return [[[solution].flat(), undefined], ...others];
}

function linkTo(name: string, exercise, lines: string[]): string {
  const extension = existsSync(`static/lessons/${name}.exercise.c`) ? "c" : "ll";
  const rest = [...lines];
  const source = read(`${name}.exercise.${extension}`).replace(/(begin answer\n)[^]*?(\n *(\/\/|;) end answer)/g, (_, begin, end) => begin + rest.shift() + end);
  const files = exercise.files?.map((path) => ({ name: path.split("/").pop(), source: read(path) }));
  return pack({ file: `${name}.${extension}`, source, files, options: { "own-rules": lines[0] }, view: { trace: { run: { inputs: lines[0] } } } }, 4);
}

for (const week of weeks) {
  test(`${week.title} does what it says`, async ({ unspool, page }) => {
    test.slow();
    for (const name of week.lessons) {
      const { head, text } = lesson(name);
      for (const [step, verdict] of claims(text)) {
        await page.goto(`./#lesson/${name}${step && `/${step}`}`);
        await expect(page.getByRole("heading", { name: head.title, exact: true })).toBeVisible();
        if (step) await expect(page.locator(`.step[href$="/${step}"]`).first()).toHaveAttribute("aria-current", "true");
        await expect(unspool.status, `${name}/${step}`).toHaveAttribute("data-verdict", verdict, { timeout: 180_000 });
        for (const part of (step ? head.steps[step] : head).says ?? []) await expect(unspool.status).toContainText(part.replaceAll("`", ""));
      }
    }
    await unspool.button("Course").click();
    await unspool.button("Mark answers").click();
    for (const name of week.lessons) {
      const { exercise } = lesson(name).head;
      if (!exercise) continue;
      const all = answers(name, exercise.solution);
      await page.getByLabel("Your link").fill(`lesson/${name}`);
      await page.getByLabel("Answers", { exact: true }).fill(all.map(([lines], at) => `${name}-${at},${linkTo(name, exercise, lines)}`).join("\n"));
      await unspool.button("Mark").click();
      for (const [at, [lines, why]] of all.entries()) {
        const row = page.getByRole("row").filter({ has: page.getByText(`${name}-${at}`, { exact: true }) });
        await expect(row, lines.join(" ")).toContainText(why ? "failed" : "passed", { timeout: 180_000 });
        // The native test has the reasons in full; a table gives them on one line, with no goal before a refusal.
        if (why) await expect(row, lines.join(" ")).toContainText(why.split(": ").pop().replaceAll("`", ""));
      }
    }
  });
}
