// Keeps a whole release for use offline.
//
// Old and new files cannot mix, because every file that the page loads has a hash of its contents in its path, and only
// index.html says which to use. That comes from the server when the server answers, and else from the last release that
// was stored whole. Clang is kept by its own worker, once it has been needed.

import release from "release-manifest";

/** The little that is used of a service worker's scope, whose own types clash with those of a page. */
interface Scope {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate", listener: (event: { waitUntil(work: Promise<unknown>): void }) => void): void;
  addEventListener(type: "fetch", listener: (event: { request: Request; respondWith(response: Promise<Response>): void }) => void): void;
}

const worker = self as unknown as Scope;
const root = worker.registration.scope;
/** Several copies of the site may share an origin. */
const PREFIX = `unspool ${root} `;
const CACHE = PREFIX + release.name;
const PATIENCE_MS = 3000;

/** Fails, and is tried again at the next visit, if the server has only part of the release. */
async function store(): Promise<void> {
  const requests = Object.entries(release.files).map(
    ([path, integrity]) => new Request(root + path, { integrity, cache: path.includes("/") ? "default" : "no-cache" }),
  );
  try {
    await (await caches.open(CACHE)).addAll(requests);
  } catch (error) {
    await caches.delete(CACHE);
    throw error;
  }
  await worker.skipWaiting();
}

/** The release before this one stays, for tabs that are still running it. */
async function tidy(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function page(): Promise<Response> {
  const stored = await caches.match(root, { cacheName: CACHE });
  if (!stored) return fetch(root);
  const fresh = await fetch(root, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => undefined);
  return fresh?.ok && !fresh.redirected ? fresh : stored;
}

async function file(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName: CACHE })) ?? (await caches.match(request)) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("activate", (event) => event.waitUntil(tidy()));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.split(/[?#]/)[0]!;
  if (address === root || address === `${root}index.html`) {
    event.respondWith(page());
  } else if (address.startsWith(root) && !address.startsWith(`${root}clang/`) && event.request.method === "GET") {
    event.respondWith(file(event.request));
  }
});
