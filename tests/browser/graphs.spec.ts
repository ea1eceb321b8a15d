// The Graphs tab: control flow, calls and the formula as drawings.

import type { Locator } from "@playwright/test";
import { type Unspool, expect, test } from "./unspool";

const figure = (unspool: Unspool, name: string): Locator => unspool.panel.getByRole("figure", { name, exact: true });

test("the call graph marks cut calls and the failing path, pans, zooms and saves", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("Recursion and the call graph");
  await unspool.expectVerdict("unsafe");
  const graph = figure(unspool, "Call graph");
  // main, then 1 + 2 + 4 calls of fib within the bound, each of the last four with a first call that is cut.
  await expect(graph.locator("[data-node]", { hasText: "cut by the bound" }).first()).toBeVisible();
  await expect(graph.locator("[data-node]").filter({ hasNotText: "cut by the bound" })).toHaveCount(8);
  await expect(graph.locator("[data-node]", { hasText: "fails here" })).toHaveText([/main/]);

  const drawing = graph.locator("svg");
  const before = (await drawing.boundingBox())!;
  await graph.getByRole("button", { name: "Zoom in" }).click();
  expect((await drawing.boundingBox())!.width).toBeCloseTo(before.width * 1.25, 0);
  const { x } = (await drawing.boundingBox())!;
  await graph.getByRole("group").press("ArrowLeft");
  expect((await drawing.boundingBox())!.x).toBeGreaterThan(x);
  expect(await unspool.saved(graph.getByRole("button", { name: "Save as SVG" }))).toMatch(/<svg[^]*fails here/);

  await graph.getByRole("button", { name: "Fit" }).click();
  await graph.locator("[data-node]", { hasText: "line 10" }).first().click();
  await expect(page.locator(".line-selected")).toContainText("fib(n - 1)");
  await unspool.button("Control flow").click();
  await expect(figure(unspool, "Unrolled")).toContainText("call 2 of 7");
});
