// The checker in the page against the command line, on the heavy tasks that `cargo xtask bench` has just run natively.
// The page also records what its tabs show, which the command line does not.

import { readFileSync } from "node:fs";
import { test } from "./unspool";

test("the page against the command line", async ({ unspool, page }) => {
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
  await unspool.visit();
  const logs = [];
  for (const { name, source, bound, nativeMs } of JSON.parse(readFileSync(process.env.BENCH_TASKS, "utf8"))) {
    await unspool.type("");
    await unspool.bound(bound);
    await unspool.type(source);
    await unspool.verdict();
    const { parse, encode, blast, solve } = await page.evaluate(() => window.lastTimings);
    const ratio = (parse + encode + blast + solve) / nativeMs;
    logs.push(Math.log(ratio));
    console.log(`${name}: ${ratio.toFixed(2)} times the native time`);
  }
  console.log(`geometric mean: ${Math.exp(logs.reduce((a, b) => a + b, 0) / logs.length).toFixed(2)}`);
});
