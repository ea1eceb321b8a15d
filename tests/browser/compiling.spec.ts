// C in the page.

import { expect, test } from "./unspool";

const OVERFLOW = "int nondet_int(void);\nint main(void) {\n  return nondet_int() + 1;\n}\n";

test("clang comes in under 25 MB, a failed download can be retried, and then it is cached", async ({
  unspool,
  context,
  page,
  request,
}) => {
  const parts = "**/clang/*";
  await context.route(parts, (route) => route.fulfill({ status: 503 }));
  await unspool.visit();
  await unspool.type(OVERFLOW);
  await unspool.expectVerdict("error");
  await expect(unspool.status).toContainText("could not be fetched (the server answered 503)");
  await unspool.type("define void @f() {\n  ret void\n}\n");
  await unspool.expectVerdict("safe");
  await unspool.type(OVERFLOW);
  await unspool.expectVerdict("error");

  await context.unroute(parts);
  const bar = page.getByRole("progressbar");
  let barSeen = false;
  const addresses: string[] = [];
  await context.route(parts, async (route) => {
    addresses.push(route.request().url());
    if (addresses.length === 1) barSeen = await bar.waitFor().then(() => true);
    await route.continue();
  });
  await unspool.button("Try again").click();
  await unspool.expectVerdict("unsafe");
  expect(barSeen).toBe(true);
  const sizes = await Promise.all([...addresses, `${await unspool.assets()}clang-worker.js`].map(async (url) => (await (await request.get(url)).body()).length));
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`clang: ${total} bytes`);
  expect(total).toBeGreaterThan(10_000_000);
  expect(total).toBeLessThanOrEqual(25_000_000);

  await context.route(parts, (route) => route.abort());
  await unspool.visit();
  await unspool.type(OVERFLOW);
  await unspool.expectVerdict("unsafe");
});

test("diagnostics and marks land on their tokens after non-ASCII text", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type("int main(void) {\n  /* größe 😀 → */ return missing;\n}\n");
  await unspool.expectVerdict("error");
  await expect(unspool.status).toContainText("undeclared identifier 'missing'");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("missing");

  await unspool.type("int f(int n) {\n  /* größe 😀 → */ return 1000 / n - 7;\n}\n");
  await unspool.expectVerdict("unsafe");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(page.locator(".mark-failure")).toHaveText("/");
  await unspool.tab("IR");
  await unspool.clickAt("n ", "- 7");
  await expect(unspool.panel.locator(".row.selected")).toHaveText([/sub nsw/]);
  await expect(page.locator(".mark-selected")).toHaveText("-");
});

test("the target and macros reach the compiler", async ({ unspool }) => {
  await unspool.visit();
  await unspool.type(`#ifndef SIZE
#define SIZE 8
#endif
int main(void) {
  int one = 1;
  assert(sizeof(long) == SIZE);
  __CPROVER_assert(*(char *)&one, "the low byte comes first");
}
`);
  await unspool.expectVerdict("safe");
  await unspool.options((options) => options.getByLabel("Target").selectOption({ index: 1 }));
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).toContainText("line 6");
  await unspool.options((options) => options.getByLabel("Macros").fill("SIZE=4"));
  await unspool.expectVerdict("safe");
  await unspool.options((options) => options.getByLabel("Target").selectOption("PowerPC (32 bits, big-endian)"));
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).toContainText("line 7");
});

test("instrumentation keeps the bug that -O1 erases", async ({ unspool }) => {
  await unspool.visit();
  await unspool.example("The optimiser erases a bug");
  await unspool.options((options) => options.getByLabel("Optimise").selectOption("-O1"));
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).toContainText("Signed overflow");
  await unspool.options((options) => options.getByLabel("Instrument").uncheck());
  await unspool.expectVerdict("safe");
});

test("with no main, the page offers the functions", async ({ unspool }) => {
  await unspool.visit();
  await unspool.type("int same(int n) { return n; }\nint negated(int n) { return -n; }\n");
  await unspool.expectVerdict("error");
  await unspool.button("negated").click();
  await unspool.expectVerdict("unsafe");
  await unspool.options((options) => options.getByLabel("Entry").selectOption("same"));
  await unspool.expectVerdict("safe");
});

test("a program that breaks clang is reported, and the next one compiles", async ({ unspool }) => {
  await unspool.visit();
  await unspool.open("long.c", `int f(int n) { return ${"n + ".repeat(50_000)}n; }\n`);
  await unspool.expectVerdict("error");
  await expect(unspool.status).toContainText("Clang broke down");
  await unspool.type(OVERFLOW);
  await unspool.expectVerdict("unsafe");
});

test("Cancel ends a download that hangs, and a failed one leaves other sites' compilers alone", async ({ unspool, context, page }) => {
  const parts = "**/clang/*";
  await unspool.visit();
  await page.evaluate(async () => (await caches.open("unspool-clang")).put("/other/clang/part.bin", new Response("kept")));
  let hanging = 0;
  await context.route(parts, () => void hanging++);
  await unspool.type(OVERFLOW);
  await expect.poll(() => hanging).toBeGreaterThan(0);
  await expect(unspool.status).toContainText("Fetching clang");
  await unspool.button("Cancel").click();

  await context.route(parts, (route) => route.fulfill({ status: 503 }));
  await unspool.button("Check").click();
  await expect(unspool.status).toContainText("the server answered 503");
  expect(await page.evaluate(async () => (await caches.match("/other/clang/part.bin"))?.text())).toBe("kept");
});
