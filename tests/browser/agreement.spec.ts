// The page and the command line give one verdict. $PROGRAMS names other folders of C files to try, split by colons.

import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./unspool";

const folders = process.env.PROGRAMS?.split(":") ?? [join(import.meta.dirname, "../../static/examples")];

for (const folder of folders) {
  test(`programs typed into the page get the command line's verdict: ${folder.split("/").at(-1)}`, async ({ unspool }) => {
    test.slow();
    await unspool.visit();
    let compared = 0;
    for (const name of readdirSync(folder).filter((file) => file.endsWith(".c"))) {
      const source = readFileSync(join(folder, name), "utf8");
      const bound = /^--unwind (\d+)$/.exec(/^\/\/ args: (.*)/m.exec(source)?.[1] ?? `--unwind ${process.env.PROGRAMS ? 10 : 4}`)?.[1];
      if (bound === undefined) continue;
      const printed = spawnSync(process.env.UNSPOOL!, ["check", join(folder, name), "--unwind", bound, "--json"]);
      const report = JSON.parse(printed.stdout.toString()) as { verdict: string; summary: string };
      // The extra line keeps an example's shipped IR out of it.
      await unspool.type(`${source}\n`);
      await unspool.bound(bound);
      expect(await unspool.verdict(), name).toBe(report.verdict);
      await expect(unspool.status, name).toContainText(report.summary.replaceAll("`", ""));
      compared++;
    }
    console.log(`${compared} programs agree`);
    expect(compared).toBeGreaterThan(0);
  });
}

test("threads get as many clauses in the page as on the command line", async ({ unspool, page }, info) => {
  const source = `#include <assert.h>
#include <pthread.h>
unsigned left = 1, right = 1;
void *other(void *unused) { for (int i = 0; i < 3; i++) right += left; return 0; }
int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, other, 0);
  for (int i = 0; i < 3; i++) left += right;
  pthread_join(thread, 0);
  unsigned noise;
  assert(noise / 4 + left > noise / 4 + right - 21 || noise < 84);
}
`;
  writeFileSync(info.outputPath("sums.c"), source);
  const printed = spawnSync(process.env.UNSPOOL!, ["check", info.outputPath("sums.c"), "--unwind", "4", "--json"]);
  const { clauses } = (JSON.parse(printed.stdout.toString()) as { stats: { clauses: number } }).stats;
  expect(clauses).toBeGreaterThan(100);
  await unspool.visit();
  await unspool.type(source);
  await unspool.bound("4");
  await unspool.expectVerdict("safe");
  await expect(page.getByRole("tab", { name: /SAT/ })).toContainText(`${clauses.toLocaleString("en")} clauses`);
});
