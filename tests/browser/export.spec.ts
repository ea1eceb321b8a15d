// Export test: the file, and the note on how to build it.

import type { Page } from "@playwright/test";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { type Unspool, expect, test } from "./unspool";

const noteOf = (page: Page) => page.getByRole("note", { name: "Exported test" });

async function saveInto(folder: string, unspool: Unspool, button: string): Promise<void> {
  const [download] = await Promise.all([unspool.page.waitForEvent("download"), unspool.button(button).click()]);
  await download.saveAs(join(folder, download.suggestedFilename()));
}

test("the commands on screen build the files as they were downloaded, and the run fails", async ({ unspool, page }, info) => {
  await unspool.visit();
  await unspool.open(
    "Ada's harness.c",
    `#include <llbmc.h>
    static void check(int a, int b) { __llbmc_assert(a != 1 || b != 2); }
    int main(void) { check(__llbmc_nondef_int(), __llbmc_nondef_int()); }`,
  );
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Trace");
  await saveInto(info.outputDir, unspool, "Export test");
  const commands = await noteOf(page).locator("pre").innerText();
  await expect(noteOf(page)).not.toContainText("the native run may");
  await unspool.button("Download").click();
  await saveInto(info.outputDir, unspool, "Source .c");

  const native = spawnSync("sh", ["-ec", commands], { cwd: info.outputDir, encoding: "utf8" });
  expect(native.stderr).toContain("An assertion fails");
  expect(native.status).not.toBe(0);
});

test("what the test cannot do is said on screen, for as long as it is true", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.open("unset.c", "int main(void) { register int unset; return 1 / (unset ^ 7) == 0; }");
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Trace");
  await unspool.saved(unspool.button("Export test"));
  await expect(noteOf(page)).toContainText(/cannot set these inputs.*unset = 7/);
  await unspool.type("int main(void) { return 1 / nondet_int(); }");
  await expect(unspool.status).toContainText("nondet_int");
  await expect(noteOf(page)).toHaveCount(0);
});
