// How quickly the page responds. It prints figures and passes no judgement on them.

import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { expect, test } from "./unspool";

const LESSON = readFileSync(new URL("../../static/examples/binary-search.c", import.meta.url), "utf8");
const PAIR = readFileSync(new URL("../../static/examples/rewrite.ll", import.meta.url), "utf8");
const LONG = `unsigned nondet_unsigned(void);
int main(void) {
  unsigned x = nondet_unsigned(), sum = 0;
  for (unsigned i = 0; i < 34000; i++)
    sum += x + i;
  assert(x != 0 && (sum | 1));
}
`;

/** The longest time between two frames while `action` runs. */
async function longestPause(page: Page, action: () => Promise<void>): Promise<number> {
  const meter = await page.evaluateHandle(() => {
    const state = { longest: 0, last: performance.now(), running: true };
    const frame = (): void => {
      state.longest = Math.max(state.longest, performance.now() - state.last);
      state.last = performance.now();
      if (state.running) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
    return state;
  });
  await action();
  return meter.evaluate((state) => ((state.running = false), Math.round(state.longest)));
}

for (const [what, program, comment] of [["C", LESSON, "//"], ["a pair", PAIR, ";"]]) {
  test(`from an edit of ${what} to its verdict`, async ({ unspool, page }) => {
    await unspool.visit();
    const times: number[] = [];
    for (let edit = 0; edit <= 9; edit++) {
      const timer = await unspool.status.evaluateHandle((status) => ({
        ms: new Promise<number>((resolve) => {
          let started = 0;
          new MutationObserver(() => {
            if (status.dataset.verdict === "running") started ||= performance.now();
            else if (started) resolve(Math.round(performance.now() - started));
          }).observe(status, { attributes: true });
        }),
      }));
      await unspool.type(`${program}${comment} ${edit}\n`);
      times.push(await timer.evaluate(({ ms }) => ms));
      await unspool.expectVerdict("unsafe");
      await page.waitForTimeout(500);
    }
    const [first, ...later] = times;
    console.log(`first check ${first} ms; later edits, the pause included: ${later.toSorted((a, b) => a - b).join(", ")} ms`);
  });
}

test("scrolling a long formula and stepping a long trace", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(LONG);
  await unspool.bound("34000");
  await unspool.expectVerdict("unsafe");
  console.log((await page.getByRole("tab").allInnerTexts()).join(" › ").replaceAll("\n", " "));

  await unspool.tab("Formula");
  const list = unspool.panel.getByRole("group", { name: "Formula" });
  await expect(list).toContainText("Inputs");
  await list.hover();
  const scrolling = await longestPause(page, async () => {
    for (let turn = 0; turn < 100; turn++) await page.mouse.wheel(0, turn % 10 === 0 ? 50_000 : 200);
    await list.press("End");
    await expect(list).toContainText("Property");
  });
  await unspool.tab("Trace");
  const slider = unspool.panel.getByRole("slider");
  await slider.focus();
  const stepping = await longestPause(page, async () => {
    for (let turn = 0; turn < 100; turn++) await page.keyboard.press(turn % 25 === 0 ? "PageDown" : "ArrowLeft");
  });
  console.log(`longest pause between frames: ${scrolling} ms scrolling, ${stepping} ms stepping`);
});
