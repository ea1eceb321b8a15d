// From a first visit to a verdict, without the C compiler.

import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { TABS, expect, test } from "./unspool";

const EASY = "define i32 @f(i32 %n) {\n  %m = add nsw i32 %n, 1\n  ret i32 %m\n}\n";
/** Asks for the factors of a 127-bit prime. */
const HARD = `define void @factor(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %found = icmp eq i128 %product, 85070591730234615865843651857942052871
  br i1 %found, label %bad, label %good
bad:
  unreachable
good:
  ret void
}
`;

test("a first visit shows a checked example within 2 MB, all from the site's own folder", async ({
  unspool,
  context,
  request,
  baseURL,
}) => {
  const addresses = new Set<string>();
  context.on("request", (sent) => addresses.add(sent.url()));
  await unspool.visit();
  await expect(unspool.status).toContainText("Signed overflow in mid at line 7");
  await expect(unspool.panel.getByRole("slider")).toBeVisible();

  expect([...addresses].filter((address) => !address.startsWith(baseURL!) || address.includes("clang"))).toEqual([]);
  const sizes = await Promise.all([...addresses].map(async (url) => gzipSync(await (await request.get(url)).body()).length));
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`first visit: ${total} bytes after gzip`);
  expect(total).toBeLessThanOrEqual(2_000_000);
});

test("every example opens without the compiler and gets the verdict that it is about", async ({ unspool, context, page }) => {
  const verdicts = {
    "Overflow in a binary search": "unsafe",
    "From branches to a formula": "safe",
    "A loop and its bound": "bounded",
    "Recursion and the call graph": "unsafe",
    "A buffer overrun": "unsafe",
    "Use after free": "unsafe",
    "Two threads lose an update": "unsafe",
    "Two bit counters agree": "safe",
    "The optimiser erases a bug": "unsafe",
    "100,000 squares with a witness index": "safe",
    "A formula with an array": "unsafe",
    "Hand-written IR": "unsafe",
    "A wrong rewrite, and its repair": "unsafe",
  };
  await context.route("**/clang*/**", (route) => route.abort());
  await unspool.visit();
  await expect(page.getByLabel("Example").locator("option")).toHaveText(Object.keys(verdicts));
  for (const [title, verdict] of Object.entries(verdicts)) {
    await unspool.example(title);
    await unspool.expectVerdict(verdict);
  }
});

test("a file made by clang gives a verdict, fills each tab and can be stepped through", async ({ unspool, page }) => {
  const source = "int twice(int n) {\n  return 2 * n;\n}\nint f(int n) {\n  return n > 0 ? twice(n) : 0;\n}\n";
  const flags = ["--target=x86_64-linux-gnu", "-S", "-emit-llvm", "-g", "-o", "-", "-x", "c", "-"];
  await unspool.visit();
  const ir = String(execFileSync(process.env.CLANG!, flags, { input: source }));
  await unspool.open("twice.ll", ir);
  await unspool.expectVerdict("unsafe");
  // The line is the one in the editor, and not the one that the debug info names.
  const failure = `Signed overflow in twice at line ${ir.split("\n").findIndex((line) => line.includes("mul nsw")) + 1}`;
  await expect(unspool.status).toContainText(`${failure} when n = `);
  await expect(unspool.panel).toContainText(`${failure}:`);
  await expect(page.locator(".line-failure")).toContainText("mul nsw");

  await expect(page.getByRole("tab")).toHaveText([
    /^IR \d+ instructions$/,
    /^Graphs 2 calls$/,
    /^Formula \d+ terms$/,
    /^Rewrites \d+ terms$/,
    /^SAT \d+ clauses$/,
    /^Trace \d+ steps$/,
  ]);
  const contents = [/mul nsw i32/, /twice/, /Property/, /fired/, /clauses/, /Call stack/];
  for (const [index, name] of TABS.entries()) {
    await unspool.tab(name);
    await expect(unspool.panel.locator("> :not(.about)").filter({ hasText: contents[index]! }).first()).toBeVisible();
  }

  const slider = unspool.panel.getByRole("slider");
  await slider.press("Home");
  await expect(unspool.panel.getByRole("group", { name: "Call stack" })).not.toContainText("twice");
  await slider.press("End");
  await expect(unspool.panel.getByRole("group", { name: "Call stack" })).toContainText("twice");
  await expect(page.locator(".line-current")).toContainText("mul nsw");
  await slider.press("ArrowLeft");
  await expect(page.locator(".line-current")).not.toContainText("mul nsw");
});

test("Cancel stops a hard problem, whose formula can still be read, and an easy one follows", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(HARD);
  await expect(unspool.status).toContainText("Solving");
  await unspool.button("Cancel").click();
  await unspool.expectVerdict("unknown");
  await expect(unspool.status).toContainText("cancelled");
  await unspool.tab("Formula");
  await expect(unspool.panel).toContainText("zext<128>(%a) * zext<128>(%b)");
  // One holds the formula and one is spare: the solver's is gone.
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes("checker")).length).toBe(2);

  await unspool.type(EASY);
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).toContainText("n = 2147483647");
});

test("a worker that dies is reported and replaced", async ({ unspool, context }) => {
  await context.route("**/checker-worker.js", async (route) => {
    const trap = `self.addEventListener("message", (event) => {
      if (String(event.data).includes("; fatal")) { event.stopImmediatePropagation(); throw new Error("on purpose"); }
    });`;
    await route.fulfill({ contentType: "text/javascript", body: trap + (await (await route.fetch()).text()) });
  });
  await unspool.visit();
  await unspool.type(`${EASY}; fatal`);
  await unspool.expectVerdict("error");
  await expect(unspool.status).toContainText("stopped unexpectedly");
  await unspool.type(EASY);
  await unspool.expectVerdict("unsafe");
});

test("an error in the IR is marked where it is, whatever precedes it", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.open("bad.ll", '\uFEFF; 😀\r\ndefine i32 @f(i32 %"größe") {\r\n  %a = add i32 %"größe", %missing\r\n  ret i32 %a\r\n}\r\n');
  await unspool.expectVerdict("error");
  await expect(unspool.status).toContainText("Line 3");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("%missing");
});

test("a file that is not text is refused, and the program stays", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.choose("a.bc", Buffer.from([0x42, 0x43, 0xc0, 0xde, 0, 0]));
  await expect(page.getByRole("alert")).toContainText("llvm-dis");
  await expect(unspool.editor).toContainText("binary search");
});

test("the bound and the checks change the verdict, and the old one leaves at once", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("A loop and its bound");
  await unspool.expectVerdict("bounded");
  await unspool.bound("five");
  await expect(page.getByRole("alert")).toContainText("not a whole number");
  await unspool.bound("5");
  await unspool.expectVerdict("safe");

  await unspool.type(EASY);
  expect(await unspool.status.getAttribute("data-verdict")).not.toBe("safe");
  await unspool.expectVerdict("unsafe");
  await unspool.options((options) => options.getByLabel("Signed overflow", { exact: true }).uncheck());
  await unspool.expectVerdict("safe");
  await page.getByText("kinds of check").click();
  await expect(page.locator(".coverage")).toContainText("assertion, division by zero");
});

test("arrow keys move along the tabs", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.tab("IR");
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("tab", { selected: true })).toContainText("Trace");
  await expect(page.getByRole("tab", { selected: true })).toBeFocused();
});

test("the bound can be found, the proof certified and every check listed", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("A loop and its bound");
  await unspool.button("Find the bound").click();
  await unspool.expectVerdict("safe");
  await expect(page.locator(".bounds .chosen b")).toHaveText("5");
  await unspool.button("Certify").click();
  await expect(page.locator(".certificate")).toContainText("proof");

  await unspool.type("define void @f(i8 %a, i8 %b) {\n  %q = udiv i8 %a, %b\n  %s = add nsw i8 %a, 1\n  %r = udiv i8 1, %b\n  ret void\n}\n");
  await unspool.button("List every check").click();
  const checks = page.getByRole("table", { name: "Checks" }).getByRole("row");
  await expect(checks).toHaveText([/fails.*division by zero.*line 2/, /fails.*signed overflow.*line 3/, /holds.*line 4/]);
  await checks.nth(1).getByRole("button", { name: "trace" }).click();
  await expect(page.locator(".line-current")).toContainText("add nsw");
});
