import type { Locator } from "@playwright/test";
import { type Unspool, expect, test } from "./unspool";

function group(unspool: Unspool, name: string): Locator {
  return unspool.panel.getByRole("group", { name, exact: true });
}

async function openList(unspool: Unspool): Promise<void> {
  await unspool.visit();
  await unspool.example("Use after free");
  await expect(unspool.status).toContainText("Invalid memory access");
  await unspool.tab("Trace");
}

/** Checks a program that fails, and opens its trace. */
async function debug(unspool: Unspool, source: string, level?: string): Promise<void> {
  await unspool.visit();
  await unspool.bound("10");
  if (level) await unspool.options((panel) => panel.getByRole("combobox", { name: "Optimise" }).selectOption(level));
  await unspool.type(`#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n${source}`);
  await expect(unspool.status).toContainText(/failed assertion/i, { timeout: 180_000 });
  await unspool.tab("Trace");
}

async function change(unspool: Unspool, name: string, value: string): Promise<void> {
  await field(unspool, name).fill(value);
  await field(unspool, name).press("Enter");
}

function field(unspool: Unspool, name: string): Locator {
  return unspool.panel.getByRole("textbox", { name: `Value of ${name}`, exact: true });
}

/** Counts to `rounds`, four instructions a round, and then divides by zero. */
function counting(rounds: number, name = "count"): string {
  return `@"${name}" = global [50000 x i32] zeroinitializer
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, ${rounds}
  br i1 %more, label %loop, label %exit
exit:
  %cell = getelementptr i32, ptr @"${name}", i32 %next
  store i32 7, ptr %cell
  %zero = sub i32 %next, ${rounds}
  %bad = udiv i32 1, %zero
  ret i32 %bad
}`;
}

test("the trace opens at the failure, with the freed block and the pointers to it marked", async ({ unspool }) => {
  await openList(unspool);
  await expect(unspool.panel.locator(".ending")).toContainText("Invalid memory access in main at line 25");
  await expect(group(unspool, "Call stack")).toContainText("sum int 3");
  await expect(group(unspool, "Heap").locator(".card.offending")).toContainText("freed at line 22");
  await expect(unspool.panel.locator(".arrow")).toHaveCount(3);
  await expect(unspool.panel.locator(".arrow.dangling")).toHaveCount(2);
});

test("keys and buttons step into, over, out and back, and the editor follows", async ({ unspool, page }) => {
  await openList(unspool);
  const [current, slider] = [page.locator(".line-current"), unspool.panel.getByRole("slider")];
  await slider.press("Home");
  await expect(current).toContainText("push(push(NULL, 7), 3)");
  // Pressed faster than the worker answers, none of them may be lost.
  for (const key of ["ArrowRight", "ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await expect(current).toContainText("node->next = next");
  await expect(unspool.panel.locator(".changed")).toHaveText([/value int 7/]);
  await unspool.button("Back").click();
  await expect(current).toContainText("node->value = value");
  await unspool.button("Out").click();
  await expect(group(unspool, "Call stack")).not.toContainText("push");
  await unspool.button("Over").click();
  await expect(current).toContainText("nondet_int())");

  await unspool.button("Instruction").click();
  await unspool.button("Into").click();
  await expect(unspool.panel.locator(".position")).toContainText("getelementptr");
  await expect(group(unspool, "Registers").locator(".changed")).toContainText("&block2");
  await unspool.button("Failure").click();
  await expect(current).toContainText("sum += n->value");
});

test("a changed input runs the program again, and a bad one is refused", async ({ unspool }) => {
  await openList(unspool);
  const [input, ending] = [unspool.panel.getByRole("textbox"), unspool.panel.locator(".ending")];
  await expect(input).toHaveValue("7");
  await input.fill("seven");
  await input.press("Enter");
  await expect(unspool.panel.getByRole("alert")).toContainText("seven is not a whole number");
  await expect(input).toHaveValue("seven");
  await input.fill("8");
  await input.press("Enter");
  await expect(ending).toContainText("No check fails");
  await expect(unspool.panel.getByRole("alert")).toHaveCount(0);
  expect(await unspool.saved(unspool.button("Export test"))).toContain("{8}");
  await unspool.button("Restore").click();
  await expect(ending).toContainText("Invalid memory access");
  await expect(input).toHaveValue("7");
});

test("a selected expression shows its values, each a way to its step", async ({ unspool, page }) => {
  await openList(unspool);
  await unspool.clickAt("  sum ", "+=");
  const values = group(unspool, "Values of the selection");
  await values.getByRole("button", { name: "sum + n->value = 3" }).click();
  await expect(group(unspool, "Call stack")).toContainText("sum int 0");
  await expect(page.locator(".line-current")).toContainText("sum += n->value");
});

test("any of 100,000 steps can be visited, long arrays open on demand, and names stay text", async ({ unspool }) => {
  await unspool.visit();
  await unspool.bound("30000");
  await unspool.type(counting(25_000, "<img src=x>"));
  await expect(unspool.status).toContainText("Division by zero", { timeout: 180_000 });
  await unspool.tab("Trace");
  await expect(unspool.panel).toContainText("Step 100,005 of 100,005");
  await expect(group(unspool, "Globals")).toContainText("<img src=x>");
  await expect(group(unspool, "Globals")).toContainText("25000 7");
  await unspool.button("24,992 more").click();
  await expect(unspool.button("24,984 more")).toBeVisible();

  await unspool.panel.getByRole("slider").fill("50003");
  await expect(group(unspool, "Registers")).toContainText("%next i32 12501");
  await unspool.button("Back").click();
  await expect(unspool.panel).toContainText("Step 50,003 of");
});

test("without a counterexample the tab says why", async ({ unspool }) => {
  await unspool.visit();
  await unspool.type("define void @main() {\n  ret void\n}");
  await unspool.expectVerdict("safe");
  await unspool.tab("Trace");
  await expect(unspool.panel).toContainText("no counterexample");
});

test("text is shown and changed as a string, in argv, in an array and on standard input", async ({ unspool }) => {
  await debug(
    unspool,
    `int main(int argc, char **argv) {
char code[4], line[8];
code[3] = 0;
if (argc != 2 || !fgets(line, sizeof line, stdin)) return 0;
int same = !strcmp(argv[1], "-v") + !strcmp(code, "ok") + !strcmp(line, "hi\\n");
assert(same != 3);
}`,
  );
  for (const text of ['argv[1] = "-v"', 'line = "hi\\n"', 'code = "ok"']) await expect(unspool.status).toContainText(text);
  await expect(group(unspool, "Heap")).toContainText('[1] char * "-v"');
  await expect(group(unspool, "Call stack")).toContainText('line char[8] "hi\\n"');

  await change(unspool, "code", "too long");
  await expect(unspool.panel.getByRole("alert")).toContainText("there is room for 4 characters");
  await change(unspool, "line", '"hello\\n"');
  await expect(unspool.panel.locator(".ending")).toContainText("No check fails");
  await expect(field(unspool, "line")).toHaveValue('"hello\\n"');
  await change(unspool, "line", "hi\\n");
  await expect(unspool.panel.locator(".ending")).toContainText("Failed assertion");
  await change(unspool, "argv[1]", "-vv");
  await expect(unspool.panel.locator(".ending")).toContainText("No check fails");
  await expect(field(unspool, "argv[1]")).toHaveValue(/^"-vv/);
});

test("members, bit-fields, unsigned numbers and long doubles are as C has them", async ({ unspool }) => {
  await debug(
    unspool,
    `struct point { int x; unsigned y; };
struct flags { unsigned ready : 1, mode : 3; };
void check(struct point p) {
long double half = 0.5L, x = 2;
struct flags f;
f.ready = 1;
unsigned sum = p.y + 1;
assert(p.x != -3 || sum != 4000000001u || "\`"[0] == 0);
}`,
  );
  await expect(unspool.status).toContainText("p.x = -3, p.y = 4000000000.");
  const stack = group(unspool, "Call stack");
  for (const text of ["half long double 0.5", "x long double 2.0", "ready unsigned int : 1 1", "mode unsigned int : 3 ?"]) {
    await expect(stack).toContainText(text);
  }
  await unspool.clickAt("sum = p.y ", "+");
  await expect(group(unspool, "Values of the selection")).toContainText("p.y + 1 = 4000000001");
  await expect(unspool.panel.locator(".ending")).not.toContainText("`");

  await change(unspool, "p.x", "`");
  await expect(unspool.panel.getByRole("alert")).toContainText("is not a whole number");
  await expect(unspool.panel.getByRole("alert")).not.toContainText("`");
  await change(unspool, "p.x", "5");
  await expect(unspool.panel.locator(".ending")).toContainText("No check fails");
  await expect(field(unspool, "p.y")).toHaveValue("4000000000");
});

test("an optimised list is drawn as its nodes, and a struct in registers by its members", async ({ unspool }) => {
  await debug(
    unspool,
    `struct node { int value; struct node *next; };
struct range { int low, high; };
__attribute__((noinline)) void walk(struct node *list, struct range r) {
for (struct node *n = list; n; n = n->next) assert(n->value != r.low || r.high != 9);
}
void check(struct range r) {
struct node *a = malloc(sizeof *a), *b = malloc(sizeof *b);
if (!a || !b) return;
*a = (struct node){7, b};
*b = (struct node){8, NULL};
walk(a, r);
}`,
    "-O1",
  );
  await expect(group(unspool, "Heap")).toContainText(/value int 7.*next struct node \* &block2.*value int 8.*NULL/);
  await expect(group(unspool, "Heap").locator("[data-target]")).toHaveCount(1);
  await expect(group(unspool, "Call stack")).toContainText("high int 9");
});

test("arrows into one array share no stretch and no landing place", async ({ unspool }) => {
  await debug(
    unspool,
    `int main(void) {
int a[5] = {1, 2, 3, 4, 5};
int *low = a, *middle = a + 2, *also = a + 2, *high = a + 4, *end = a + 5;
assert(*low + *middle + *also == *high + (end - a));
}`,
  );
  await expect(group(unspool, "Call stack")).toContainText("end int * &a[5]");
  await expect(unspool.panel.locator(".arrow")).toHaveCount(5);
  const paths = await unspool.panel.locator(".arrow").evaluateAll((all) => all.map((it) => it.getAttribute("d")!));
  const bends = paths.map((path) => /H(\d+)V(\d+)H(\d+)/.exec(path)).filter((it) => it !== null);
  expect(bends).toHaveLength(5);
  for (const part of [1, 2, 3]) {
    const places = bends.map((it) => Number(it[part])).sort((a, b) => a - b);
    for (const [index, place] of places.slice(1).entries()) expect(place - places[index]!).toBeGreaterThanOrEqual(5);
  }
});

test("a failed allocation is told in words, and can be taken back", async ({ unspool }) => {
  await debug(unspool, "int main(void) {\nfor (int i = 0; i < 3; i++) assert(malloc(4) || i != 1);\n}");
  await expect(unspool.button("malloc() at line 6 fails the 2nd time")).toBeVisible();
  await unspool.button("Run without this").click();
  await expect(unspool.panel.locator(".ending")).toContainText("No check fails");
});

test("the failure of a run of millions of steps is named, and the steps before it are there", async ({ unspool }) => {
  test.slow();
  await unspool.visit();
  await unspool.example("100,000 squares with a witness index");
  await unspool.expectVerdict("safe");
  // With sums for the products, which would keep the solver busy for half a minute.
  await unspool.type(`#include <assert.h>
#define N 100000
unsigned halves[N], wholes[N];
int main(void) {
for (unsigned i = 0; i < N; i++) { halves[i] = i; wholes[i] = i + i; }
wholes[54321] = 7;
for (unsigned i = 0; i < N; i++)
assert(wholes[i] == halves[i] + halves[i]);
}`);
  await expect(unspool.status).toContainText("fails at i = 54321", { timeout: 400_000 });
  await unspool.tab("Trace");
  await expect(unspool.panel.locator(".ending")).toContainText("fails at i = 54321", { timeout: 120_000 });
  await expect(group(unspool, "Globals")).toContainText(/halves.*54321 54321.*wholes.*54321 7/);
  for (let count = 0; count < 3; count++) await unspool.button("Back").click();
  await expect(group(unspool, "Call stack")).toContainText("i unsigned int 54320");
});

test("after Cancel the tab does not claim that there is no counterexample", async ({ unspool }) => {
  await unspool.visit();
  await unspool.tab("Trace");
  await unspool.type(`declare void @reach_error()
define void @factor(i96 %p, i96 %q) {
%wide_p = zext i96 %p to i192
%wide_q = zext i96 %q to i192
%product = mul i192 %wide_p, %wide_q
%found = icmp eq i192 %product, 1427247692705959880439315947500961989719490561
br i1 %found, label %error, label %done
error:
call void @reach_error()
unreachable
done:
ret void
}`);
  await expect(unspool.status).toContainText("Solving", { timeout: 180_000 });
  await unspool.button("Cancel").click();
  await expect(unspool.panel).toContainText("cancelled before it could tell", { timeout: 180_000 });
});
