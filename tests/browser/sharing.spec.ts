// Links, addresses, drafts, files and the embedded view.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { Unspool, expect, pack, test, unpack } from "./unspool";

const program = (name: string): string => `define void @${name}() {\n  ret void\n}\n`;

/** What a reader sees of a counterexample. */
async function shown({ page, editor, status, panel }: Unspool): Promise<unknown[]> {
  return [
    await editor.innerText(),
    await status.innerText(),
    await page.getByRole("tab", { selected: true }).innerText(),
    await panel.innerText(),
    await page.locator(".line-current").allInnerTexts(),
  ];
}

test("a link made at step 5, with a rule off and non-ASCII text, opens the same in a fresh profile", async ({
  unspool,
  page,
  browser,
}) => {
  const source = readFileSync("static/examples/binary-search.c", "utf8");
  await unspool.visit();
  await unspool.type(`// Größe ≤ 配列 😀\n${source}`);
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Rewrites");
  await unspool.button("Rules").click();
  await unspool.panel.getByLabel("Search the rules").fill("add-zero");
  await unspool.panel.getByRole("checkbox", { name: "add-zero", exact: true }).uncheck();
  await unspool.expectVerdict("unsafe");
  await unspool.tab("Trace");
  await unspool.panel.getByRole("slider").fill("4");
  await expect(unspool.panel).toContainText("Step 5 of");
  await unspool.button("Share").click();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  expect(page.url()).toBe(link);
  const { options, view } = unpack(link);
  expect(options.rules).toContain("-add-zero");
  expect(view.trace.run.inputs).toEqual(expect.any(String));
  expect(link.length).toBeLessThan(2000);

  const reader = new Unspool(await browser.newPage({ viewport: page.viewportSize() }));
  await reader.page.goto(link);
  await reader.expectVerdict("unsafe");
  await expect(async () => expect(await shown(reader)).toEqual(await shown(unspool))).toPass({ timeout: 60_000 });
  await reader.button("Share").click();
  await expect(reader.page).toHaveURL(link);
  await reader.page.close();
});

test("a link from the command line opens with its options and tab", async ({ unspool, page, baseURL }) => {
  const command = ["link", "static/examples/sum.c", "--unwind=5", "--tab=sat", `--site=${baseURL}`];
  await page.goto(execFileSync(process.env.UNSPOOL!, command, { encoding: "utf8" }).trim());
  await unspool.expectVerdict("safe");
  await expect(page.getByLabel("Bound", { exact: true })).toHaveValue("5");
  await expect(page.getByRole("tab", { selected: true })).toContainText("SAT");
});

test("a link that cannot be opened says why and leaves the work alone", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(program("mine"));
  await expect(page).toHaveURL(/#draft\//);
  const mine = page.url();
  const causes = [
    [pack({ file: "a.ll", source: program("theirs") }).slice(0, -8), "cut short"],
    ["#v5/AAAA", "format 5"],
    [pack({ file: "a.ll", source: " ".repeat(50_000_000) }), "1 MiB"],
    ["#lesson/nothing", "no lesson"],
    ["#draft/123", "not in this browser"],
  ] as const;
  for (const [fragment, cause] of causes) {
    await page.goto(`./${fragment}`);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expect(unspool.editor).toContainText("mine");
    await expect(page).toHaveURL(mine);
  }
  await page.goto("about:blank");
  await page.goto("./#v5/AAAA");
  await expect(page.getByRole("alert")).toContainText("format 5");
  await expect(unspool.editor).toContainText("mine");
});

test("an option of a later release is named, and markup in a link stays text", async ({ unspool, page }) => {
  const markup = '<img src="icon.svg?task"><b>bold</b>';
  const task = `${markup}\n\n![picture](icon.svg?task) [press](javascript:void(0))\n\n${"> ".repeat(5000)}deep`;
  const source = `; begin answer\n${program("f")}; end answer\n`;
  await page.goto(`./${pack({ file: `${markup}.ll`, source, options: { unwind: 4, later: 1 }, exercise: { task, starter: source } })}`);
  await unspool.expectVerdict("safe");
  await expect(page.getByRole("alert")).toContainText("later");
  await expect(page.getByLabel("Bound", { exact: true })).toHaveValue("4");
  const pane = page.getByRole("region", { name: "Lesson" });
  await expect(pane).toContainText(markup);
  await expect(pane).toContainText("deep");
  await expect(pane.locator("img, b, a")).toHaveCount(0);
});

test("Back and Forward go through examples and the draft made from one", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.example("Hand-written IR");
  await expect(page).toHaveURL(/#example\/absolute$/);
  await unspool.type(program("first"));
  await unspool.type(program("second"));
  await unspool.example("A loop and its bound");
  await page.goBack();
  await expect(unspool.editor).toContainText("second");
  await page.goBack();
  await expect(page.getByLabel("Example").locator(":checked")).toHaveText("Hand-written IR");
  await page.goBack();
  await expect(page).toHaveURL(/#example\/binary-search$/);
  await page.goForward();
  await page.goForward();
  await expect(unspool.editor).toContainText("second");
});

test("drafts survive a reload, a closed tab, a second tab and whatever is opened next", async ({ unspool, page, context }) => {
  await unspool.visit();
  await unspool.type(program("one"));
  await unspool.bound("7");
  await page.reload();
  await expect(unspool.editor).toContainText("one");
  await expect(page.getByLabel("Bound", { exact: true })).toHaveValue("7");

  const second = new Unspool(await context.newPage());
  await second.page.goto("./");
  await expect(second.editor).toContainText("one");
  await second.type(program("two"));
  await second.expectVerdict("safe");
  await second.page.close();
  await unspool.type(program("three"));
  await unspool.open("file.ll", program("four"));
  await page.goto(`./${pack({ file: "sent.ll", source: program("sent") })}`);
  await expect(unspool.editor).toContainText("sent");

  const drafts = page.locator("#drafts").getByRole("link");
  for (const [place, name] of ["four", "three", "two"].entries()) {
    await unspool.button("Drafts").click();
    await expect(drafts).toHaveCount(3);
    await drafts.nth(place).click();
    await expect(unspool.editor).toContainText(name);
  }
  await unspool.button("Drafts").click();
  page.once("dialog", (dialog) => void dialog.accept());
  await unspool.button("Delete").first().click();
  await expect(drafts).toHaveCount(2);
});

test("each document has its own undo history", async ({ unspool, page }) => {
  const draft = async (name: string): Promise<void> => {
    await unspool.button("Drafts").click();
    await page.locator("#drafts").getByRole("link", { name }).click();
  };
  await unspool.visit();
  await unspool.open("a.ll", program("first"));
  await unspool.type(program("same"));
  await unspool.open("b.ll", program("second"));
  await unspool.editor.press("ControlOrMeta+z");
  await expect(unspool.editor).toContainText("second");
  await unspool.open("c.ll", program("same"));
  await draft("a.ll");
  await draft("c.ll");
  await unspool.editor.press("ControlOrMeta+z");
  await expect(unspool.editor).toContainText("same");
  await draft("a.ll");
  await unspool.editor.press("ControlOrMeta+z");
  await expect(unspool.editor).toContainText("first");
  await draft("b.ll");
  await expect(unspool.editor).toContainText("second");
});

test("a tab keeps its program when a second tab types over the same draft", async ({ unspool, page, context }) => {
  await unspool.visit();
  await unspool.type(program("one"));
  await expect(page).toHaveURL(/#draft\//);
  const shared = page.url();
  const second = new Unspool(await context.newPage());
  await second.page.goto("./");
  await second.tab("SAT");
  await second.expectVerdict("safe");
  expect(page.url()).toBe(shared);
  await second.type(program("two"));
  await expect(page).not.toHaveURL(shared);
  await Promise.all([page.reload(), second.page.reload()]);
  await expect(unspool.editor).toContainText("one");
  await expect(second.editor).toContainText("two");
});

test("New begins a draft of its own", async ({ unspool, page }) => {
  await unspool.visit();
  await unspool.type(program("mine"));
  await unspool.button("New").click();
  await expect(unspool.status).toContainText("n = 42", { timeout: 180_000 });
  await page.goBack();
  await expect(unspool.editor).toContainText("mine");
});

test("full or blocked storage is said, and checking goes on", async ({ unspool, page }) => {
  await unspool.visit();
  await page.evaluate(() => {
    for (let size = 1 << 23, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await unspool.type(program("full"));
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await unspool.expectVerdict("safe");
  await page.evaluate(() => localStorage.clear());
  await unspool.type(program("room"));
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get(): never {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await unspool.visit();
  await unspool.type(program("blocked"));
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  await unspool.expectVerdict("safe");
});

test("a file dropped on the editor replaces the program", async ({ unspool, page }) => {
  await unspool.visit();
  const dataTransfer = await page.evaluateHandle((text) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "dropped.ll"));
    return dragged;
  }, program("dropped"));
  await unspool.editor.dispatchEvent("drop", { dataTransfer });
  await expect(page).toHaveTitle("dropped · Unspool");
  await unspool.expectVerdict("safe");
  await expect(unspool.editor).not.toContainText("search");
});

test("the source, the IR, both formulas and the report can be downloaded", async ({ unspool, page }) => {
  await unspool.visit();
  const saved = async (name: string): Promise<string> => {
    await unspool.button("Download").click();
    return unspool.saved(page.locator("#downloads").getByRole("button", { name }));
  };
  expect(await saved("Source")).toBe(readFileSync("static/examples/binary-search.c", "utf8"));
  expect(await saved("LLVM IR")).toContain("add nsw");
  expect(await saved("SMT-LIB")).toContain("(check-sat)");
  expect(await saved("DIMACS")).toMatch(/^p cnf \d+ \d+$/m);
  expect(JSON.parse(await saved("Report"))).toMatchObject({ version: 1, verdict: "unsafe" });
});

test("the snippet embeds a view that checks, keeps no draft and hands changes on", async ({ unspool, page, context }) => {
  await unspool.visit();
  await unspool.button("Share").click();
  const snippet = await page.getByLabel("Embed").inputValue();
  await context.route("**/slides.html", (route) => route.fulfill({ contentType: "text/html", body: snippet }));
  await page.goto("../slides.html");
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("status")).toHaveAttribute("data-verdict", "unsafe");
  await expect(frame.getByRole("button", { name: "Drafts" })).toHaveCount(0);
  await frame.getByRole("textbox", { name: "Program" }).press("ControlOrMeta+a");
  await page.keyboard.insertText(program("changed"));
  await expect(frame.getByRole("status")).toHaveAttribute("data-verdict", "safe");
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  await page.goto((await frame.getByRole("link", { name: "Open in a tab" }).getAttribute("href"))!);
  await expect(unspool.editor).toContainText("changed");
});
