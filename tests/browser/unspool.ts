// The page as a user handles it. Any uncaught error in it fails the test.

import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { readFile } from "node:fs/promises";
import { deflateSync, inflateSync } from "node:zlib";
import { adaptBrowser, skipWhatIsLacking } from "./firefox";

export const TABS = ["IR", "Graphs", "Formula", "Rewrites", "SAT", "Trace"];

export const pack = (link: object, format = 2): string => `#v${format}/${deflateSync(JSON.stringify(link)).toString("base64url")}`;
export const unpack = (url: string) => JSON.parse(String(inflateSync(Buffer.from(url.split(/#v\d\//)[1]!, "base64url"))));

export class Unspool {
  readonly status: Locator;
  readonly editor: Locator;
  readonly panel: Locator;
  /** The lines under the verdict that say what it takes for granted. */
  readonly premises: Locator;

  constructor(readonly page: Page) {
    this.status = page.getByRole("status");
    this.editor = page.getByRole("textbox", { name: "Program" });
    this.panel = page.getByRole("tabpanel");
    this.premises = page.getByRole("list", { name: "Taken for granted" }).getByRole("listitem");
  }

  async visit(): Promise<void> {
    await this.page.goto("./");
    await this.expectVerdict("unsafe");
  }

  /** The folder of this release's scripts. */
  async assets(): Promise<string> {
    return (await this.page.locator("script[src]").getAttribute("src"))!.replace("page.js", "");
  }

  async expectVerdict(verdict: string): Promise<void> {
    expect(await this.verdict(), await this.status.innerText()).toBe(verdict);
  }

  /** Waits for one. */
  async verdict(): Promise<string | null> {
    await expect(this.status).not.toHaveAttribute("data-verdict", "running", { timeout: 180_000 });
    return this.status.getAttribute("data-verdict");
  }

  /** Replaces the program. */
  async type(source: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
  }

  async open(name: string, contents: string | Buffer): Promise<void> {
    await this.choose(name, contents);
    await expect(this.page).toHaveTitle(`${name.replace(/\.\w+$/, "")} · Unspool`);
  }

  async choose(name: string, contents: string | Buffer): Promise<void> {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(contents) };
    await this.page.getByLabel("Open a file…").setInputFiles(file);
  }

  async example(title: string): Promise<void> {
    await this.page.getByLabel("Example").selectOption(title);
  }

  async bound(bound: string): Promise<void> {
    await this.page.getByLabel("Bound", { exact: true }).fill(bound);
  }

  async options(change: (panel: Locator) => Promise<unknown>): Promise<void> {
    await this.button("Options").click();
    await change(this.page.locator("#options"));
    await this.page.keyboard.press("Escape");
  }

  async share(): Promise<string> {
    await this.button("Share").click();
    const link = await this.page.getByLabel("Link", { exact: true }).inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  async tab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name: new RegExp(`^${name} `) }).click();
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Moves the pointer to the first character of `target` where the editor shows `before + target`. */
  async pointAt(before: string, target: string): Promise<void> {
    const line = this.editor.locator(".cm-line", { hasText: before + target }).first();
    await line.scrollIntoViewIfNeeded();
    const { x, y } = await line.evaluate(
      (element, [lead, text]) => {
        let offset = element.textContent.indexOf(lead + text) + lead.length;
        const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
        let node = walker.nextNode() as Text;
        for (; offset >= node.length; node = walker.nextNode() as Text) offset -= node.length;
        const range = new Range();
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        const box = range.getBoundingClientRect();
        return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
      },
      [before, target] as const,
    );
    await this.page.mouse.move(x, y);
  }

  async clickAt(before: string, target: string): Promise<void> {
    await this.pointAt(before, target);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  /** The text of the file that a button saves. */
  async saved(button: Locator): Promise<string> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return readFile(await download.path(), "utf8");
  }
}

export const test = base.extend<{ unspool: Unspool }>({
  browser: [
    async ({ browser, browserName }, use) => {
      if (browserName === "firefox") adaptBrowser(browser);
      await use(browser);
    },
    { scope: "worker" },
  ],
  page: async ({ page, browserName, hasTouch }, use, info) => {
    if (browserName === "firefox") skipWhatIsLacking(page, hasTouch, info);
    await use(page);
  },
  unspool: async ({ page }, use) => {
    const errors: string[] = [];
    // Firefox runs a test's init scripts in the blank page too, which has no storage.
    page.on("pageerror", (error) => void (page.url() === "about:blank" || errors.push(error.message)));
    await use(new Unspool(page));
    expect(errors.filter((message) => !message.includes("on purpose"))).toEqual([]);
  },
});

export { expect };
