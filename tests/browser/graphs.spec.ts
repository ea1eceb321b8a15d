// The Graphs tab: control flow, calls and the formula as drawings.

import type { Locator } from "@playwright/test";
import { type Unspool, expect, test } from "./unspool";

const figure = (unspool: Unspool, name: string): Locator => unspool.panel.getByRole("figure", { name, exact: true });
const nodes = (graph: Locator, hasText: string | RegExp = ""): Locator => graph.locator("[data-node]", { hasText });

/** Fails in a leaf of a tree of calls, and only for n = 5. */
const TREE = `#include <assert.h>
#include <stdlib.h>
unsigned nondet_unsigned(void);
unsigned walk(unsigned n, unsigned way) {
  if (n == 0) {
    assert(way != 21);
    return 1;
  }
  unsigned left = walk(n - 1, 2 * way);
  return left + walk(n - 1, 2 * way + 1);
}
int main(void) {
  unsigned n = nondet_unsigned();
  return n < 6 ? walk(n, 0) : 0;
}
`;

async function openGraphs(unspool: Unspool, source: string, bound: string, verdict: string): Promise<void> {
  await unspool.visit();
  await unspool.open("graphs.c", source);
  await unspool.bound(bound);
  await unspool.expectVerdict(verdict);
  await unspool.tab("Graphs");
}

/** The labels are large enough to read, and these nodes lie wholly in the frame. */
async function expectInView(graph: Locator, wanted: Locator): Promise<void> {
  await expect(wanted.first()).toBeVisible();
  const frame = (await graph.getByRole("group").boundingBox())!;
  for (const node of await wanted.all()) {
    const box = (await node.boundingBox())!;
    expect(Math.min(box.x - frame.x, frame.x + frame.width - box.x - box.width)).toBeGreaterThanOrEqual(0);
    expect(Math.min(box.y - frame.y, frame.y + frame.height - box.y - box.height)).toBeGreaterThanOrEqual(0);
    expect((await node.locator("text").first().boundingBox())!.height).toBeGreaterThan(10);
  }
}

test("the call graph marks cut calls and the failing path, pans, zooms and saves", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("Recursion and the call graph");
  await unspool.expectVerdict("unsafe");
  const graph = figure(unspool, "Call graph");
  await expect(graph.locator(".path")).toHaveText([
    /fib\(n = 3\)\s+returns 2/,
    /fib\(n = 2\)\s+returns 1/,
    /fib\(n = 1\)\s+returns 1/,
    /fib\(n = 0\)\s+returns 0/,
    /fib\(n = 1\)\s+returns 1/,
  ]);
  await expectInView(graph, nodes(graph));
  await unspool.button("Unfold all").click();
  // main, then 1 + 2 + 4 calls of fib within the bound, and the two calls that the bound keeps them from making.
  await expect(nodes(graph, "cut by the bound")).toHaveCount(2);
  await expect(nodes(graph).filter({ hasNotText: "cut by the bound" })).toHaveCount(8);
  await expect(graph.locator(".failure")).toHaveText(/main\(\)\s+Failed assertion at line 16/);

  const drawing = graph.locator("svg");
  const before = (await drawing.boundingBox())!;
  await graph.getByRole("button", { name: "Zoom in" }).click();
  expect((await drawing.boundingBox())!.width).toBeCloseTo(before.width * 1.25, 0);
  const { x } = (await drawing.boundingBox())!;
  await graph.getByRole("group").press("ArrowLeft");
  expect((await drawing.boundingBox())!.x).toBeGreaterThan(x);
  expect(await unspool.saved(graph.getByRole("button", { name: "Save as SVG" }))).toMatch(/<svg[^]*Failed assertion/);

  await graph.getByRole("button", { name: "Fit" }).click();
  await nodes(graph, "n = 2").click();
  await expect(page.locator(".line-selected")).toContainText("fib(n - 1)");
  await expect(graph.locator(".selected")).toHaveText([/n = 2/]);
  await expect(graph.locator(".hovered")).toHaveText([/n = 2/]);
  await unspool.button("Control flow").click();
  await expect(figure(unspool, "Unrolled")).toContainText("call 2 of 7");
  await unspool.button("Calls").click();
  await expect(graph.locator(".selected")).toHaveText([/n = 2/]);

  // From the source, the same call means all its copies.
  await unspool.clickAt("previous = ", "fib");
  await expect(graph.locator(".selected")).toHaveCount(5);
});

test("a large call graph opens readable at the failing call, and unfolds", async ({ unspool, page }) => {
  await openGraphs(unspool, TREE, "5", "unsafe");
  const graph = figure(unspool, "Call graph");
  const failing = graph.locator(".failure");
  await expect(failing).toHaveText(/walk\(n = 0, way = 21\)\s+Failed assertion at line 6\s+assert\(way != 21\);/);
  await expectInView(graph, nodes(graph, /main|n = \d, way = (21|10|5|2|1)\)|n = 5/).filter({ hasNotText: "returns" }));
  const calls = Number(/\d+/.exec(await page.getByRole("tab", { selected: true }).innerText())![0]);
  expect(calls).toBeGreaterThan(50);
  await expect(unspool.panel.locator(".note")).toContainText(new RegExp(`^${calls} calls, \\d+ of them drawn`));

  const [fold, folded] = [graph.locator(".fold").first(), await nodes(graph).count()];
  await fold.press("Enter");
  await expect.poll(() => nodes(graph).count()).toBeGreaterThan(folded);
  await expectInView(graph, graph.locator("[data-node]:focus"));
  await unspool.tab("IR");
  await unspool.tab("Graphs");
  await expect.poll(() => nodes(graph).count()).toBeGreaterThan(folded);
  await unspool.button("Unfold all").click();
  await expect(nodes(graph).filter({ hasNotText: "cut by the bound" })).toHaveCount(calls);
  await expectInView(graph, failing);
  await unspool.button("Fold again").click();
  await expect(nodes(graph)).toHaveCount(folded);
  await failing.click();
  await expect(page.locator(".line-selected").first()).toContainText("assert(way != 21)");
});

test("beside a lesson the call graph folds to fit the narrower pane", async ({ unspool, page }) => {
  await page.goto("./#lesson/recursion");
  await unspool.expectVerdict("bounded");
  const graph = figure(unspool, "Call graph");
  await expect(graph.locator(".fold")).toContainText(["cut"]);
  await page.getByRole("link", { name: /Allow 6/ }).click();
  await expect(nodes(graph, "n = 6")).toContainText("returns 8");
  await expectInView(graph, nodes(graph));
});

test("without a counterexample the outer calls are drawn, and the tab and the note count alike", async ({ unspool, page }) => {
  const source = "void f(int n) {\n  if (n > 0) f(n - 1);\n  if (n > 1) f(n - 2);\n}\nint nondet_int(void);\nint main(void) { f(nondet_int()); }\n";
  await openGraphs(unspool, source, "8", "bounded");
  const graph = figure(unspool, "Call graph");
  await expectInView(graph, nodes(graph));
  await expect(page.getByRole("tab", { selected: true })).toContainText("512 calls");
  await expect(unspool.panel.locator(".note")).toContainText(/^512 calls, \d+ of them drawn; the bound cuts off \d+ more/);
  const hidden = (await graph.locator(".fold").allTextContents()).map((text) => Number(/(\d+) call/.exec(text)?.[1] ?? 0));
  expect(hidden.reduce((sum, count) => sum + count, await graph.locator("[data-node]:not(.fold)").count())).toBe(512);
});

test("the path follows the chosen counterexample, and changed inputs", async ({ unspool }) => {
  await openGraphs(unspool, `int nondet_int(void);
int share(int n) { return 100 / n; }
int twice(int n) { return n + n; }
int main(void) {
  int n = nondet_int();
  return n > 5 ? twice(n) : share(n);
}
`, "2", "unsafe");
  await unspool.options((panel) => panel.getByLabel("Decide every check").check());
  const [graph, choice] = [figure(unspool, "Call graph"), unspool.panel.getByLabel("Counterexample")];
  await choice.selectOption("Signed overflow at line 3");
  await expect(graph.locator(".failure")).toHaveText(/twice\(n = \d{10}\)\s+Signed overflow at line 3/);
  await unspool.button("Control flow").click();
  await unspool.panel.getByLabel("Function").selectOption("main");
  await expect(figure(unspool, "Unrolled").locator(".path", { hasText: /twice|share/ })).toHaveText([/twice/]);
  await choice.selectOption("Division by zero at line 2");
  await expect(figure(unspool, "Unrolled").locator(".path", { hasText: /twice|share/ })).toHaveText([/share/]);
  await unspool.button("Calls").click();
  await expect(graph.locator(".failure")).toHaveText(/share\(n = 0\)\s+Division by zero at line 2/);

  await unspool.tab("Trace");
  await unspool.panel.getByRole("textbox").fill("21");
  await unspool.panel.getByRole("textbox").press("Enter");
  await expect(unspool.panel).toContainText("No check fails");
  await unspool.tab("Graphs");
  await expect(graph.locator(".path")).toHaveText([/main/, /twice\(n = 21\)\s+returns 42/]);
  await expect(graph.locator(".failure")).toHaveCount(0);
});

test("arguments and results read as C has them", async ({ unspool }) => {
  await openGraphs(unspool, `#include <assert.h>
struct point { int x, y; };
struct big { long cells[3]; unsigned flag : 1; };
enum colour { RED, GREEN };
unsigned large(unsigned n) { return n + 1; }
struct point flip(struct point p) { return (struct point){p.y, p.x}; }
struct big grow(long n) { return (struct big){{n, n, -n}, 1}; }
enum colour paint(double d, int *p) { return d > *p ? GREEN : RED; }
char first(const char *s) { return *s; }
int one(void) { return 1; }
int two(void) { return 2; }
int nondet_int(void);
int main(void) {
  int limit = 1, (*pick)(void) = nondet_int() ? one : two;
  large(4000000000u);
  flip((struct point){1, -2});
  grow(7);
  paint(1.5, &limit);
  char word[] = "hi";
  first(word + 1);
  assert(pick() == 1);
}
`, "2", "unsafe");
  await unspool.button("Unfold all").click();
  await expect(figure(unspool, "Call graph").locator(".path")).toHaveText([
    /large\(n = 4000000000\)\s+returns 4000000001/,
    /flip\(p = {.x = 1, .y = -2}\)\s+returns {.x = -2, .y = 1}/,
    /grow\(n = 7\)\s+returns {.cells = {7, 7, -7}, .flag = 1}/,
    /paint\(d = 1.5, p = &limit\)\s+returns GREEN/,
    /first\(s = &word\[1\] "i"\)\s+returns 105 'i'/,
    /two\(\)\s+returns 2/,
  ]);
});

test("picking one copy of a block marks that copy alone", async ({ unspool }) => {
  await unspool.visit();
  await unspool.example("A loop and its bound");
  await unspool.expectVerdict("bounded");
  const unrolled = figure(unspool, "Unrolled");
  await nodes(unrolled, "sum += i").first().click();
  await expect(figure(unspool, "Control-flow graph").locator(".selected")).toHaveText([/sum \+= i/]);
  await expect(unrolled.locator(".selected")).toHaveCount(1);
});

test("the formula is drawn with its shared terms, in both forms, and follows the selection", async ({ unspool, page }) => {
  await openGraphs(unspool, `#include <assert.h>
unsigned nondet_unsigned(void);
int main(void) {
  unsigned x = nondet_unsigned(), y = nondet_unsigned();
  unsigned sum = x + y;
  unsigned same = sum * 1;
  assert((same ^ (sum >> 3)) != 9);
}
`, "1", "unsafe");
  await unspool.button("Formula").click();
  const graph = figure(unspool, "Formula");
  await expect(nodes(graph, "sum#0")).toHaveText([/sum#0\s+×2\s+_\s+\+\s+_/]);
  await expect(graph.locator(".failure")).toHaveText(/Failed assertion\s+line 7/);
  await expect(nodes(graph, "* 1")).toHaveCount(1);
  await expectInView(graph, graph.locator(".failure"));
  await expect(unspool.panel.locator(".note").first()).toContainText(`${/\d+ terms/.exec(await page.getByRole("tab", { name: /^Formula/ }).innerText())![0]}. 1 is shared`);

  await unspool.button("As rewritten").click();
  await expect(nodes(graph, "* 1")).toHaveCount(0);
  await unspool.clickAt("sum ", "* 1");
  await expect(unspool.panel.locator(".fate")).toContainText("mul-one");
  await nodes(graph, ">>u 3").click();
  await expect(page.locator(".line-selected")).toContainText(["sum >> 3"]);
  await unspool.clickAt("x ", "+ y");
  await expect(graph.locator(".selected")).toHaveText([/sum#0/]);
});

test("a selected term is brought out of a formula too large to draw", async ({ unspool }) => {
  await openGraphs(unspool, `#include <assert.h>
unsigned nondet_unsigned(void);
int main(void) {
  unsigned hash = nondet_unsigned() - 77;
  for (int i = 0; i < 200; i++)
    hash ^= hash >> 5;
  assert(hash != 0);
}
`, "200", "unsafe");
  await unspool.button("Formula").click();
  const graph = figure(unspool, "Formula");
  await expect(unspool.panel.locator(".note").first()).toContainText("written out, there would be over a billion");
  await expect(nodes(graph, "77")).toHaveCount(0);
  const drawn = await nodes(graph).count();
  await graph.locator(".fold").last().press("Enter");
  await expect.poll(() => nodes(graph).count()).toBeGreaterThan(drawn);
  await unspool.clickAt("() ", "- 77");
  await expectInView(graph, graph.locator(".selected", { hasText: "77" }));
});
