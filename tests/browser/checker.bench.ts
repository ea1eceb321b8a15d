// The checker in the page against the command line, on the heavy tasks that `cargo xtask bench` has just run natively.
// The page also records what its tabs show, which the command line does not.

import { readFileSync, readdirSync } from "node:fs";
import { test } from "./unspool";

test.beforeEach(async ({ page }) => {
  test.setTimeout(0);
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...parameters) {
        super(...parameters);
        this.addEventListener("message", ({ data }) => {
          const timings = typeof data === "string" && /"ms":(\{[^}]*\})/.exec(data);
          if (timings) window.lastTimings = JSON.parse(timings[1]);
        });
      }
    };
  });
});

test("the page against the command line", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.options((panel) => panel.getByLabel("Allocation succeeds").check());
  const [logs, sums] = [[], {}];
  for (const { name, source, bound, nativeMs } of JSON.parse(readFileSync(process.env.BENCH_TASKS, "utf8"))) {
    await unspool.type("");
    await unspool.bound(bound);
    await unspool.type(source);
    await unspool.verdict();
    const ms = await page.evaluate(() => window.lastTimings);
    const total = (times) => Object.keys(nativeMs).reduce((sum, stage) => sum + times[stage], 0);
    for (const [stage, native] of Object.entries(nativeMs)) {
      const [inPage, natively] = sums[stage] ?? [0, 0];
      sums[stage] = [inPage + ms[stage], natively + native];
    }
    logs.push(Math.log(total(ms) / total(nativeMs)));
    console.log(`${name}: ${Math.exp(logs.at(-1)).toFixed(2)} times the native time`);
  }
  console.log(`geometric mean: ${Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length).toFixed(2)}`);
  for (const [stage, [inPage, natively]] of Object.entries(sums)) {
    console.log(`${stage}: ${inPage.toFixed(0)} ms against ${natively.toFixed(0)}`);
  }
});

test("each lesson, checked again in a warm page", async ({ unspool, page }) => {
  const times = [];
  for (const file of readdirSync("static/lessons").filter((name) => name.endsWith(".md"))) {
    const name = file.replace(".md", "");
    await page.goto(`./#lesson/${name}`);
    await unspool.verdict();
    const runs = [];
    for (let run = 0; run < 3; run++) {
      await unspool.button("Check").click();
      await unspool.verdict();
      const { parse, encode, blast, solve } = await page.evaluate(() => window.lastTimings);
      runs.push(Math.round(parse + encode + blast + solve));
    }
    times.push([name, runs.toSorted((a, b) => a - b)[1]]);
  }
  console.log(times.toSorted((a, b) => a[1] - b[1]).map(([name, ms]) => `${name} ${ms} ms`).join(", "));
});
