// The rewrite laboratory.

import type { Locator } from "@playwright/test";
import { type Unspool, expect, test, unpack } from "./unspool";

const CANCELS = `declare void @reach_error()
define void @f(i32 %x) {
  %sum = add i32 %x, 0
  %product = mul i32 %sum, 1
  %again = add i32 %product, 0
  %differs = icmp ne i32 %again, %x
  br i1 %differs, label %bad, label %good
bad:
  call void @reach_error()
  ret void
good:
  ret void
}
`;

/** Fails if `%left` and `%right`, as the body defines them, can differ. */
function comparing(body: string): string {
  return CANCELS.replace("i32 %x)", "i32 %x, i32 %y)")
    .replace(/ {2}%sum[^]*%differs = .*/, `${body}\n  %differs = icmp ne i32 %left, %right`);
}

async function openBench(unspool: Unspool, program: string, verdict: string, bench: string): Promise<void> {
  await unspool.visit();
  await unspool.open("lab.ll", program);
  await unspool.expectVerdict(verdict);
  await unspool.tab("Rewrites");
  await unspool.button(bench).click();
}

async function write(unspool: Unspool, field: string, text: string): Promise<void> {
  await unspool.panel.getByRole("textbox", { name: field }).press("ControlOrMeta+a");
  await unspool.page.keyboard.insertText(text);
}

function region(unspool: Unspool, name: string): Locator {
  return unspool.panel.getByRole("region", { name, exact: true });
}

test("the rewriting is stepped through, filtered and traced back", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Steps");
  const step = region(unspool, "Step");
  await expect(step).toContainText("Step 1: add-zero");
  await expect(step).toContainText("Line 3%sum = add i32 %x, 0");
  await expect(step.locator("mark").first()).toHaveText(/^add\(%?x\S*, 0\)$/);
  await unspool.button("Forward").click();
  await expect(step).toContainText("Step 2: mul-one");
  await unspool.button("Back").click();
  await expect(step).toContainText("Step 1: add-zero");
  await unspool.panel.getByRole("slider").press("ArrowRight");
  await expect(step).toContainText("Step 2: mul-one");
  await unspool.button("Play").click();
  await expect(step).toContainText("ne-self");

  await unspool.panel.getByLabel("Rule", { exact: true }).selectOption("ne-self (1)");
  await expect(unspool.panel.getByRole("group", { name: "Firings" }).locator(".row")).toHaveCount(1);
  await unspool.button("ask of the matched term").click();
  await region(unspool, "Derivation").getByRole("button", { name: "Step 2: mul-one" }).click();
  await expect(step).toContainText("Step 2: mul-one");
  await unspool.panel.getByLabel("Kind").selectOption("heap");
  await expect(unspool.panel).toContainText("No rule of this kind fired.");
});

test("a rule's next firing is a click away", async ({ unspool }) => {
  const program = comparing("  %a = add i32 %x, 0\n  %left = mul i32 %a, 1\n  %right = add i32 %y, 0");
  await openBench(unspool, program, "unsafe", "Steps");
  await unspool.button("Next firing").click();
  await expect(region(unspool, "Step")).toContainText("Step 3: add-zero");
  await expect(unspool.button("Next firing")).toBeDisabled();

  await unspool.tab("Formula");
  await unspool.button("As rewritten").click();
  await unspool.panel.locator(".row:not(.heading) .aside").last().click();
  await unspool.button("How it came to be").click();
  await expect(region(unspool, "Derivation")).toContainText("Step 2: mul-one");
});

test("without the rule that orders operands the solver struggles, and can be cancelled", async ({ unspool }) => {
  await openBench(unspool, comparing("  %left = mul i32 %x, %y\n  %right = mul i32 %y, %x"), "safe", "Rules");
  const row = (name: string): Locator => unspool.panel.getByRole("row", { name: new RegExp(`^${name}`) });
  await unspool.panel.getByRole("checkbox", { name: "order-operands" }).uncheck();
  await expect(row("Your choice")).toContainText(/still solving: [1-9]/);
  await expect(row("All rules").getByRole("cell").nth(2)).toHaveText("0");
  await unspool.button("Cancel").click();
  await expect(row("Your choice")).toContainText("cancelled");
  await unspool.panel.getByRole("checkbox", { name: "order-operands" }).check();
  await unspool.expectVerdict("safe");

  await unspool.panel.getByLabel("Search the rules").fill("a.8h");
  await expect(unspool.panel.getByRole("table", { name: "Rules" }).getByRole("rowheader")).toHaveText(["and", "and-resolve"]);

  await unspool.button("Which rules matter?").click();
  await unspool.button("Rank the rules").click();
  await unspool.button("Stop ranking").click();
  await unspool.button("Rank the rules").click();
  const first = unspool.panel.getByRole("table", { name: "Ranking" }).getByRole("row").first();
  await expect(first).toHaveText("order-operandsno verdict in time", { timeout: 60_000 });
});

test("a written rule is proved and then fires", async ({ unspool }) => {
  const body = "  %a = and i32 %x, %y\n  %o = or i32 %x, %y\n  %left = add i32 %a, %o\n  %right = add i32 %x, %y";
  await openBench(unspool, comparing(body), "safe", "Write a rule");
  await write(unspool, "Your rules", "rule parts: plus(x, y) => x");
  await expect(unspool.panel.getByRole("alert")).toContainText("Line 1, column 13: plus is not an operator");
  await expect(unspool.panel.locator(".cm-lintRange-error")).toHaveText("plus");
  await write(unspool, "Your rules", "rule parts: add(and(x, y), or(x, y)) => add(x, y)");
  await expect(region(unspool, "parts")).toContainText("Proved at widths 1-8, 32, 64.", { timeout: 60_000 });
  await unspool.button("Switch on").click();
  await expect(unspool.panel).toContainText("fired 1 time", { timeout: 60_000 });
  await unspool.expectVerdict("safe");

  await write(unspool, "Your rules", "rule swap: and(x, y) => and(y, x)");
  await unspool.button("Switch on").click();
  await expect(unspool.status).toContainText("loop under swap");
});

test("a rule is tried where its numbers point, and one that never applies is not proved", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Write a rule");
  await write(unspool, "Your rules", "rule mask: and(x:w, 255) => x if w <= 16");
  await expect(region(unspool, "mask")).toContainText("Refuted at widths 9, 15, 16", { timeout: 60_000 });
  await write(unspool, "Your rules", "rule idle: add(x, #c) => x if ult(#c, 0)");
  await expect(region(unspool, "idle")).toContainText("Never applies");
  await expect(region(unspool, "idle")).not.toContainText("Proved");
});

test("a refuted rule can be forced, and marks its wrong verdict as unsound", async ({ unspool }) => {
  await openBench(unspool, comparing("  %left = shl i32 %x, 0\n  %right = add i32 0, 0"), "unsafe", "Write a rule");
  await unspool.panel.getByLabel("Start from").selectOption("Merz A.22f as printed");
  await expect(region(unspool, "printed-a22f").getByRole("table")).toContainText(/x = ([1-9]\d*).*shl\(x, 0\) = \1.*0 = 0/);
  await unspool.button("Force on").click();
  await unspool.expectVerdict("safe");
  await expect(unspool.status).toContainText(/unsound/i);
  await unspool.button("Remove").click();
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).not.toContainText(/unsound/i);
});

test("the scratchpad takes a term to its normal form", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Scratchpad");
  await write(unspool, "Term", "sub(mul(x, 1), x)");
  const rows = unspool.panel.getByRole("table").getByRole("row");
  await expect(rows).toHaveText([/^sub\(mul\(x, 1\), x\)mul-one/, /^sub\(x, x\)sub-self/, /^0Normal form/]);
  await expect(rows.locator("mark")).toHaveText(["mul(x, 1)", "sub(x, x)"]);
});

test("the pass on orders is listed, named in the SAT tab, and can be switched off", async ({ unspool }) => {
  const names = ["%a", "%b", "%c", "%d", "%e", "%a"];
  const links = names.slice(1).map((name, at) => `  %l${at} = icmp slt i8 ${names[at]}, ${name}\n  %c${at} = and i1 %l${at}, ${at ? `%c${at - 1}` : "true"}`);
  const cycle = comparing(`${links.join("\n")}\n  %left = zext i1 %c4 to i32\n  %right = add i32 0, 0`);
  await openBench(unspool, cycle.replace("i32 %x, i32 %y", "i8 %a, i8 %b, i8 %c, i8 %d, i8 %e"), "safe", "Rules");
  await expect(unspool.panel.getByRole("row", { name: /^order-alone/ })).toContainText("settled 1 question");
  await unspool.tab("SAT");
  await expect(unspool.panel).toContainText("after order-alone");
  await unspool.options((options) => options.getByLabel("Try random inputs").uncheck());
  await unspool.expectVerdict("safe");
  expect(unpack(await unspool.share()).options).toEqual({ tactics: "all,-sample" });
  await unspool.tab("Formula");
  await unspool.button("As rewritten").click();
  await unspool.panel.getByPlaceholder("Search").fill("order-alone");
  await expect(unspool.panel).toContainText(/Lemmas\s*[1-9]/);
  await unspool.tab("Rewrites");
  await unspool.panel.getByRole("checkbox", { name: "order-alone" }).uncheck();
  await unspool.expectVerdict("safe");
  await expect(unspool.panel).not.toContainText("settled");
});

test("the scratchpad reads the C-like notation that it writes", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Scratchpad");
  await unspool.button("C-like").click();
  const terms = unspool.panel.getByRole("table").locator(".rewrite-term");
  await write(unspool, "Term", "x + 0");
  await expect(terms).toHaveText(["x + 0", "x"]);
  await write(unspool, "Term", "x + 1");
  await expect(terms).toHaveText(["x + 1"]);

  await write(unspool, "Term", "select(ult(x, y), lshr(mul(x, 1), 2), not(y))");
  await expect(terms.first()).toContainText("?");
  const shown = await terms.allInnerTexts();
  await write(unspool, "Term", "x +");
  await expect(unspool.panel.getByRole("alert")).toContainText("expected a term");
  await write(unspool, "Term", shown[0]!);
  await expect(terms).toHaveText(shown);
});

test("a ranking goes on and stays while its bench is left, until the program changes", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Which rules matter?");
  const ranking = unspool.panel.getByRole("table", { name: "Ranking" });
  await unspool.button("Rank the rules").click();
  await unspool.panel.getByLabel("Rank by").selectOption("clauses");
  await unspool.tab("IR");
  await unspool.tab("Rewrites");
  await expect(unspool.panel).toContainText(/(\d+) of \1 rules tried/);
  await expect(unspool.panel.getByLabel("Rank by").locator(":checked")).toHaveText("clauses");
  const ranked = await ranking.innerText();

  await unspool.button("Rules").click();
  await unspool.panel.getByRole("checkbox", { name: "mul-one" }).uncheck();
  await unspool.expectVerdict("safe");
  await unspool.button("Which rules matter?").click();
  await expect(unspool.panel).toContainText("measured before you changed the rules");
  expect(await ranking.innerText()).toBe(ranked);

  await unspool.type(CANCELS.replace("%x, 0", "%x, 1"));
  await unspool.expectVerdict("unsafe");
  await expect(unspool.panel).toContainText("This checks the program");
  await expect(ranking).toHaveCount(0);
});

test("a group with one rule off looks partly on", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Rules");
  const box = (name: string): Locator => unspool.panel.getByRole("checkbox", { name, exact: true });
  await expect(box("sums")).toBeChecked();
  await box("add-zero").uncheck();
  await expect(box("sums")).toBeChecked({ indeterminate: true });
  await box("sums").click();
  await expect(box("add-zero")).toBeChecked();
  await expect(box("sums")).toHaveJSProperty("indeterminate", false);
  await box("sums").click();
  await expect(box("add-zero")).not.toBeChecked();
  await expect(box("sums")).toHaveJSProperty("indeterminate", false);
  await expect(box("sums")).not.toBeChecked();
});

test("a step is drawn with the terms that its two sides share", async ({ unspool, page }) => {
  const program = comparing("  %p = xor i32 %x, %y\n  %left = sub i32 %p, %p\n  %right = mul i32 %p, 1");
  await openBench(unspool, program, "unsafe", "Steps");
  await unspool.panel.getByLabel("Rule", { exact: true }).selectOption("mul-one (1)");
  await unspool.panel.getByLabel("As a graph").check();
  const drawing = unspool.panel.getByRole("figure", { name: "The change" });
  const nodes = drawing.locator("[data-node]");
  await expect(nodes).toHaveText([/Matched/, /Result/, /mul\(\s*_\s*, 1\)/, /xor\(_, _\)/]);
  await drawing.locator(".fold").click();
  await expect(nodes.filter({ hasText: "kept" })).toHaveCount(3);
  await nodes.filter({ hasText: "mul" }).click();
  await expect(page.locator(".line-selected")).toContainText(["mul i32"]);

  // Both operands of the difference are one node.
  await unspool.panel.getByLabel("Rule", { exact: true }).selectOption("sub-self (1)");
  await expect(nodes).toHaveText([/Matched/, /Result/, /sub\(/, /^\s*0\s+new/, /xor\(_, _\)/]);
  await expect(drawing.locator(".edge")).toHaveCount(4);
});

test("no bench names a flag or shows a backtick", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Rules");
  const isPlain = async (): Promise<void> => {
    const titles = await unspool.panel.locator("[title]").evaluateAll((all) => all.map((it) => it.getAttribute("title")));
    const typed = await unspool.panel.locator(".cm-line").allInnerTexts();
    const lines = [...(await unspool.panel.innerText()).split("\n"), ...titles].filter((line) => !typed.includes(line!));
    expect(lines.filter((line) => /`|\s--[a-z]/.test(line!))).toEqual([]);
  };
  await unspool.panel.getByLabel("Also those that did not fire").check();
  await expect(unspool.panel.getByRole("checkbox", { name: "and-resolve" })).toBeVisible();
  await isPlain();
  await unspool.button("Write a rule").click();
  await write(unspool, "Your rules", 'rule wrong: shl(x, 0) => 0 "Shifting `x` clears it."');
  await unspool.button("Force on").click();
  await expect(unspool.panel.locator(".in-use")).toContainText("Shifting x clears it.");
  await isPlain();
  await unspool.button("Scratchpad").click();
  await write(unspool, "Term", "x << 0");
  await expect(unspool.panel.getByRole("table")).toContainText("Shifting x clears it.");
  await isPlain();
});

test("a wrong rule is repaired, opened as a pair of functions, and taken back", async ({ unspool }) => {
  await openBench(unspool, CANCELS, "safe", "Write a rule");
  await write(unspool, "Your rules", "rule carry: add(x:8, y) => or(x, y)");
  await unspool.button("Repair").click();
  await unspool.button("Add this condition").click({ timeout: 60_000 });
  await expect(unspool.panel.getByRole("textbox", { name: "Your rules" })).toContainText("or(x, y) if eq(and(x, y), 0)");
  await unspool.button("Open as IR").click();
  await unspool.button("Open as a rule").click();
  await expect(region(unspool, "from-pair")).toContainText("Proved at width 8.");
  await unspool.expectVerdict("safe");
  await unspool.page.goBack();
  await expect(unspool.button("Open as a rule")).toBeHidden();
  await expect(region(unspool, "carry")).toContainText("Proved at width 8.");
});

test("a discovered rule is added with one click, and fires", async ({ unspool }) => {
  const body = "  %a = and i32 %x, %y\n  %o = or i32 %x, %y\n  %left = add i32 %a, %o\n  %right = add i32 %x, 7";
  await openBench(unspool, comparing(body), "unsafe", "Discover");
  await unspool.button("Look for rules").click();
  await expect(region(unspool, "found-add-1")).toContainText(/=> add\(x, y\)Saves [1-9]/, { timeout: 60_000 });
  await region(unspool, "found-add-1").getByRole("button", { name: "Add" }).click();
  await expect(unspool.panel.getByRole("table")).toContainText("fired 1 time");
});
