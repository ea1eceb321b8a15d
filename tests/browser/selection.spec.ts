// One selection: what each stage marks, what it says when it marks nothing, and picking by keyboard.

import type { Locator } from "@playwright/test";
import { type Unspool, expect, test } from "./unspool";

const selected = (unspool: Unspool): Locator => unspool.panel.locator(".row.selected");
const fate = (unspool: Unspool): Locator => unspool.panel.locator(".fate");
const gates = (unspool: Unspool): Locator => unspool.panel.getByRole("figure", { name: "Gates" });

const SUMS = `define i32 @f(i32 %a, i32 %b) {
  %sum = add nsw i32 %a, %b
  %zero = sub i32 %b, %b
  %quotient = udiv i32 %a, %b
  %small = icmp ult i32 %zero, %a
  call void @assert(i1 %small)
  ret i32 %sum
}
declare void @assert(i1)
`;

test("an operator inside an assertion is followed through every stage, and back", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("Recursion and the call graph");
  await unspool.expectVerdict("unsafe");
  await unspool.tab("IR");
  await unspool.clickAt("fib(n) ", "!=");
  await expect(page.locator(".mark-selected")).toHaveText("!=");
  await expect(selected(unspool)).toHaveText([/icmp ne/]);
  await unspool.tab("Formula");
  await expect(selected(unspool)).toHaveText([/fib\.result#\d+ != 2/]);
  await unspool.button("As rewritten").click();
  await expect(selected(unspool)).toHaveText([/fib\.result#\d+ == 2/]);
  await unspool.tab("SAT");
  await expect(selected(unspool)).toHaveText([/== 2/]);
  await expect(gates(unspool)).toContainText("== 2, on 3 bits");

  await unspool.clickAt("assert(fib(", "n");
  await expect(selected(unspool)).toHaveText([/n#0 : an input/]);
  await expect(unspool.panel).toContainText("each of its 32 bits is a variable");
  await unspool.panel.locator(".costs .row", { hasText: /== 2line/ }).click();
  await expect(page.locator(".mark-selected", { hasText: "!=" })).toBeVisible();
});

test("a stage that marks nothing says why, and draws nothing unrelated", async ({ unspool }) => {
  await unspool.visit();
  await unspool.open("sums.ll", SUMS);
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Formula");
  await unspool.clickAt("%zero = ", "sub");
  await expect(selected(unspool)).toHaveText([/%b - %b/]);
  await expect(fate(unspool)).toBeEmpty();
  await unspool.button("As rewritten").click();
  await expect(fate(unspool)).toHaveText("Selection: Rewritten to 0 by sub-self.");
  await expect(selected(unspool)).toHaveCount(0);

  await unspool.tab("SAT");
  await unspool.clickAt("declare void ", "@assert");
  await expect(fate(unspool)).toContainText("A declaration computes nothing");
  await expect(unspool.panel.locator(".row.chosen")).toHaveCount(0);
  await expect(gates(unspool)).toHaveCount(0);
});

test("a sum offers its adder beside its check, and a click on a gate keeps both", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.open("sums.ll", SUMS);
  await unspool.expectVerdict("unsafe");
  await unspool.tab("SAT");
  await unspool.clickAt("%sum = ", "add");
  await expect(gates(unspool)).toContainText("%a + %b, on 3 bits");
  await expect(fate(unspool)).toContainText("No check depends on its value");
  await unspool.button("saddo(%a, %b)").click();
  await expect(gates(unspool)).toContainText("saddo(%a, %b), on 3 bits");

  await gates(unspool).locator("[data-node]", { hasText: "xor" }).first().click();
  // The answer to a later request shows that the click has had its effect.
  await unspool.panel.getByLabel("Circuit at").selectOption("2 bits");
  await expect(gates(unspool)).toContainText("saddo(%a, %b), on 2 bits");
  await expect(page.locator(".line-selected")).toHaveText([/%sum = add/]);
});

test("rows of the IR, the formula and the clauses are picked by keyboard", async ({ unspool, page }) => {
  const filler = Array.from({ length: 200 }, (_, index) => `  %t${index} = add i32 %a, ${index}\n`).join("");
  const press = async (list: string, ...keys: string[]): Promise<void> => {
    await unspool.panel.getByRole("group", { name: list, exact: true }).focus();
    for (const key of keys) await page.keyboard.press(key);
  };
  const cursor = page.locator("#list-cursor");
  await unspool.visit();
  await unspool.open("long.ll", SUMS.replace("  ret", `${filler}  ret`));
  await unspool.expectVerdict("unsafe");
  await unspool.tab("IR");
  await press("Instructions", "ArrowDown", "ArrowDown", "Enter");
  await expect(page.locator(".line-selected")).toHaveText([/%zero = sub/]);
  await press("Instructions", "End", "ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp");
  await expect(cursor).toContainText("%t199");
  await expect(cursor).toBeInViewport();
  await press("Instructions", "Space");
  await expect(page.locator(".line-selected")).toHaveText([/%t199 = add/]);

  await unspool.tab("Formula");
  await press("Formula", "End");
  await expect(cursor).toContainText("failed assertion");
  await press("Formula", "ArrowUp", "Enter");
  await expect(page.locator(".line-selected")).toHaveText([/udiv/]);
  await press("Formula", "Home", "Enter");
  await expect(unspool.panel.getByRole("button", { name: "Inputs" })).toHaveAttribute("aria-expanded", "false");

  await unspool.tab("SAT");
  await press("Clauses by term", "Home", "Enter");
  await expect(page.locator(".line-selected")).toHaveText([/%sum = add/]);
  await expect(gates(unspool)).toContainText("saddo(%a, %b)");
});

test("the formula explains the operators that it shows", async ({ unspool }) => {
  await unspool.visit();
  await unspool.example("A buffer overrun");
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Formula");
  await expect(unspool.panel.locator(".row", { hasText: "declare(empty, m, 8)" })).toBeVisible();
  await expect(unspool.panel.locator(".row").getByTitle(/^declare\(live, local, n\): the live objects/).first()).toBeVisible();
  await unspool.panel.getByText("What the names and operators mean").click();
  await expect(unspool.panel.locator(".legend div", { hasText: "validaccess(live, p, n)" })).toContainText("inside one live object");
  await unspool.button("As rewritten").click();
  await expect(unspool.panel.locator(".legend")).not.toContainText("validaccess");
});

test("after Cancel the SAT tab counts the clauses that it lists", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(`define void @factor(i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %other = icmp ne i128 %product, 85070591730234615865843651857942052871
  call void @assert(i1 %other)
  ret void
}
declare void @assert(i1)
`);
  await expect(unspool.status).toContainText("Solving");
  await unspool.button("Cancel").click();
  await unspool.tab("SAT");
  await expect(unspool.panel.locator(".costs .row").first()).toContainText("*");
  const listed = (await unspool.panel.locator(".costs .figure").allInnerTexts()).map((text) => Number(text.replaceAll(",", "")));
  // One more clause asks the question.
  const total = `${listed.reduce((sum, clauses) => sum + clauses, 1).toLocaleString("en")} clauses`;
  await expect(unspool.panel.locator(".figures")).toContainText(`${total}not solved`);
  await expect(page.getByRole("tab", { name: `SAT ${total}` })).toBeVisible();
});
