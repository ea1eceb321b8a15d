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
  await values.getByRole("button", { name: /%add = 3$/ }).click();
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
