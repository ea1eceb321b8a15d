// What the page offers when a verdict is open or rests on a condition.

import { expect, test } from "./unspool";

test("a misspelt function is unknown, one click from its call and one from being a stub", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type('int main(void) {\n  int n = 1;\n  prinft("%d", n);\n}\n');
  await unspool.expectVerdict("unknown");
  await expect(unspool.status).toContainText("prinft");
  await unspool.button("Treat prinft as a stub").click();
  await unspool.expectVerdict("safe");
  await expect(unspool.premises).toHaveText([/prinft is a stub/]);
  await unspool.options((options) => expect(options.getByLabel("Stubs")).toHaveValue("prinft"));

  await unspool.button("Switch off").click();
  await unspool.button("Go to line 3").click();
  await page.keyboard.type("// ");
  await unspool.expectVerdict("safe");
  await expect(unspool.editor).toContainText("// prinft");
});

test("a missing test for null says which call fails, and the trace can let it succeed", async ({ unspool }) => {
  await unspool.visit();
  await unspool.type("#include <stdlib.h>\nint main(void) {\n  int *p = malloc(4);\n  *p = 1;\n}\n");
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).toContainText(/Unsafe If malloc at line 3 fails/);
  await expect(unspool.panel.locator(".mishap")).toContainText(/malloc.* fails/);
  await unspool.button("Run without this").click();
  await expect(unspool.panel.locator(".ending")).toContainText("No check fails");
  await unspool.button("Restore").click();
  await expect(unspool.panel.locator(".ending")).toContainText("If malloc at line 3 fails: invalid memory access");

  await unspool.button("Assume that allocation succeeds").click();
  await unspool.expectVerdict("safe");
  await expect(unspool.premises).toHaveText([/Allocation/]);
});

test("IR that shows neither an optimiser nor its absence can be read either way", async ({ unspool }) => {
  await unspool.visit();
  await unspool.type(`define i32 @f(i32 %n) {\n  %unused = add nsw i32 %n, 1\n  ret i32 0\n}\n!llvm.ident = !{!0}\n!0 = !{!"clang version 19"}\n`);
  await unspool.expectVerdict("unknown");
  await unspool.button("Read it as optimised").click();
  await unspool.expectVerdict("safe");
  await unspool.button("Switch off").click();
  await unspool.button("Read it as unoptimised").click();
  await unspool.expectVerdict("unsafe");
});

test("the stack's size and the target of IR can be chosen", async ({ unspool }) => {
  await unspool.visit();
  await unspool.type("define void @main() {\n  %big = alloca [3000000 x ptr]\n  store volatile ptr %big, ptr %big\n  ret void\n}\n");
  await unspool.expectVerdict("unsafe");
  await expect(unspool.status).toContainText(/stack overflow/i);
  await unspool.options((options) => options.getByLabel("Stack size").fill("16M"));
  await unspool.expectVerdict("unsafe");
  await unspool.options((options) => options.getByLabel("Target").selectOption("i386 (32 bits)"));
  await unspool.expectVerdict("safe");
});
