// Use without a network, and a new release taking the place of an old one. Each test has a server that it can change.

import type { Page } from "@playwright/test";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative } from "node:path";
import { test as base, expect } from "./unspool";

const TYPES: Record<string, string> = { "": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const PATH = "/some/class/";
const OVERFLOW = "int nondet_int(void);\nint main(void) {\n  return nondet_int() + 1;\n}\n";

interface Site {
  url: string;
  files: Map<string, Buffer>;
  reachable: boolean;
}

const test = base.extend<{ site: Site }>({
  serviceWorkers: "allow",
  site: async ({ context }, use) => {
    const entries = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const paths = entries.map((entry) => join(entry.parentPath, entry.name));
    const files = new Map(paths.map((path) => [relative("dist", path).replace("index.html", ""), readFileSync(path)]));
    const site: Site = { url: "", files, reachable: true };
    const server = createServer((request, response) => {
      if (!site.reachable) return void request.destroy();
      const name = request.url!.slice(PATH.length);
      const headers = { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream", "Cache-Control": "no-store" };
      response.writeHead(site.files.has(name) ? 200 : 404, headers).end(site.files.get(name));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    site.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`;
    const foreign: string[] = [];
    context.on("request", (sent) => void (sent.url().startsWith(site.url) || foreign.push(sent.url())));
    await use(site);
    server.close().closeAllConnections();
    expect(foreign).toEqual([]);
  },
});

/** The same files as the build would write them had an asset changed. */
function nextRelease(files: Site["files"]): Site["files"] {
  const rename = (text: string): string => text.replaceAll(/assets-\w+/g, "assets-next");
  const digest = (bytes: Buffer): string => createHash("sha256").update(bytes).digest("base64");
  const next = new Map([...files].map(([name, bytes]) => [rename(name), bytes]));
  next.set("", Buffer.from(rename(String(files.get("")))));
  const worker = rename(String(files.get("service-worker.js")))
    .replace(digest(files.get("")!), digest(next.get("")!))
    .replace(/name:"\w+"/, 'name:"next"');
  return next.set("service-worker.js", Buffer.from(worker));
}

async function stored(page: Page): Promise<void> {
  await page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");
}

/** Has the browser look for a new service worker, and gives the state in which that ends up. */
function update(page: Page): Promise<string> {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active!;
    while (!["activated", "redundant"].includes(worker.state)) {
      await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
    }
    return worker.state;
  });
}

test("after one visit the page reloads offline, checks C and draws graphs", async ({ unspool, page, site }) => {
  await page.goto(site.url);
  await unspool.type(OVERFLOW);
  await unspool.expectVerdict("unsafe");
  await stored(page);

  site.reachable = false;
  await page.reload();
  await unspool.type(OVERFLOW.replace("+ 1", "/ 2"));
  await unspool.expectVerdict("safe");
  await page.goto(`${site.url}?embed#lesson/unrolling`);
  await unspool.expectVerdict("bounded");
  await expect(unspool.panel.locator("svg").first()).toBeVisible();
});

test("a release is taken up only whole, and a tab that is open keeps its own", async ({ unspool, page, context, site }) => {
  await page.goto(site.url);
  await stored(page);
  const old = await unspool.assets();
  const next = nextRelease(site.files);
  const other = await context.newPage();
  const script = other.locator("script[src]");

  site.files = new Map(next).set("assets-next/page.bin", Buffer.from("half uploaded"));
  expect(await update(page)).toBe("redundant");
  site.reachable = false;
  await other.goto(site.url);
  await expect(script).toHaveAttribute("src", `${old}page.js`);
  await expect(other.getByRole("status")).toHaveAttribute("data-verdict", "unsafe");

  [site.files, site.reachable] = [next, true];
  expect(await update(page)).toBe("activated");
  await unspool.example("A loop and its bound");
  await unspool.expectVerdict("bounded");
  await expect(unspool.panel.locator("svg").first()).toBeVisible();

  site.reachable = false;
  await other.reload();
  await expect(script).toHaveAttribute("src", "assets-next/page.js");
  await expect(other.getByRole("status")).toHaveAttribute("data-verdict", "unsafe");
});
