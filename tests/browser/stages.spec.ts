// The graphs, the formula and the clauses, and the one selection that runs through them.

import type { Locator } from "@playwright/test";
import { TABS, type Unspool, expect, test } from "./unspool";

const figure = (unspool: Unspool, name: string): Locator => unspool.panel.getByRole("figure", { name, exact: true });
const rows = (unspool: Unspool): Locator => unspool.panel.locator(".row:not(.heading) .text");

test("an expression is followed through every stage, and back", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("A loop and its bound");
  await unspool.expectVerdict("bounded");
  await unspool.tab("IR");
  await unspool.pointAt("sum ", "+= i");
  await expect(unspool.panel.locator(".row.hovered").filter({ hasText: "add i32" })).toHaveCount(1);
  await unspool.clickAt("sum ", "+= i");
  await expect(unspool.panel.locator(".row.selected").filter({ hasText: "add i32" })).toHaveCount(1);

  await unspool.tab("Graphs");
  await expect(figure(unspool, "Control-flow graph").locator(".selected")).toHaveText([/sum \+= i/]);
  await expect(figure(unspool, "Unrolled").locator(".selected")).toHaveCount(4);
  await unspool.tab("Formula");
  await expect(unspool.panel.locator(".row.selected").first()).toContainText(/sum#\d+ = .*\+/);

  await unspool.panel.locator(".row", { hasText: "failed assertion" }).click();
  await expect(page.locator(".line-selected").last()).toContainText("assert(");
  await unspool.tab("SAT");
  await unspool.panel.locator(".costs .row", { hasText: "line 9" }).first().click();
  await expect(page.locator(".line-selected").first()).toContainText("__CPROVER_assume");
  await unspool.tab("Graphs");
  await figure(unspool, "Control-flow graph").locator("[data-node]", { hasText: "i++" }).click();
  await expect(page.locator(".line-selected")).toHaveText([/for \(/]);
});

test("the formula changes notation, folds and can be searched", async ({ unspool }) => {
  await unspool.visit();
  await unspool.example("From branches to a formula");
  await unspool.expectVerdict("safe");
  const merge = rows(unspool).filter({ hasText: /^(\(define-const \|)?z#/ });
  await expect(merge).toHaveText([/^z#\d = g#\d \? x#0 : y#0$/]);
  await unspool.button("ILR").click();
  await expect(merge).toHaveText([/^z#\d = select\(g#\d, x#0, y#0\)$/]);
  await unspool.panel.getByRole("button", { name: "SMT-LIB" }).click();
  await expect(merge).toHaveText([/\(_ BitVec 32\) \(ite \|g#\d\| \|x#0\| \|y#0\|\)\)$/]);
  await unspool.button("C-like").click();

  const property = unspool.panel.locator(".row", { hasText: "failed assertion" });
  await property.getByRole("button", { expanded: true }).click();
  await expect(rows(unspool)).toHaveCount(1);
  await property.getByRole("button", { expanded: false }).click();
  await unspool.panel.getByRole("searchbox").fill("32 BITS");
  await expect(rows(unspool)).toHaveText(["x#0 : int, 32 bits", "y#0 : int, 32 bits"]);
});

test("the SAT tab shows a term's gates and clauses, and each line's cost", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.open("adder.ll", `define void @f(i8 %a, i8 %b, i8 %c) {
  %sum = add i8 %a, %b
  %small = icmp ult i8 %sum, %c
  call void @assert(i1 %small)
  ret void
}
declare void @assert(i1)
`);
  await unspool.expectVerdict("unsafe");
  await unspool.tab("SAT");
  await unspool.clickAt("%sum = ", "add");
  await expect(figure(unspool, "Gates")).toContainText("%a + %b, on 3 bits");
  await expect(figure(unspool, "Gates").locator("svg")).toContainText("result[2]");
  await expect(unspool.panel.locator(".row.clause").first()).toContainText("∨");
  await expect(page.locator(".heat")).toHaveCount(2);
});

test("markup in names and messages stays text in every view and drawing", async ({ unspool, page }) => {
  const markup = "<img src=x>&amp;";
  await unspool.visit();
  await unspool.open("markup.ll", `define i32 @"${markup}"(i32 %"${markup}", i32 %other) {
  br label %"b${markup}"
"b${markup}":
  %"r${markup}" = add nsw i32 %"${markup}", %other
  ret i32 %"r${markup}"
}
`);
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).toContainText(markup);
  for (const name of TABS) {
    await unspool.tab(name);
    if (name !== "Rewrites") await expect(unspool.panel).toContainText("<img src=x>");
    await expect(page.locator("main :is(img, image)")).toHaveCount(0);
  }
  await unspool.tab("Graphs");
  await expect(figure(unspool, "Unrolled").locator("svg")).toContainText(`b${markup}`);
  const saved = await unspool.saved(figure(unspool, "Unrolled").getByRole("button", { name: "Save as SVG" }));
  expect(saved).toContain("&lt;img src=x&gt;&amp;amp;");
  expect(saved).not.toContain("<img");
});
