// Clang's worker: fetches the compiler once, keeps it in the browser's cache, and runs it.

import parts from "clang-manifest";
import { type ClangOutput, loadClang, runClang } from "./run-clang";

export interface CompileJob {
  args: string[];
  files: [string, string][];
}

export type CompileResult =
  | ({ kind: "finished" } & ClangOutput)
  | { kind: "unavailable" | "crashed"; message: string }
  | { kind: "cancelled" };

export type ClangMessage = CompileResult | { kind: "progress"; done: number; total: number } | { kind: "compiling" };

const CACHE = "unspool-clang";
const total = parts.reduce((sum, part) => sum + part.bytes, 0);
const addressOf = (file: string): string => new URL(`../clang/${file}`, import.meta.url).href;
const send = (message: ClangMessage): void => self.postMessage(message);
const networkFetch = fetch.bind(self);
let done = 0;

async function downloadPart(address: string): Promise<Blob> {
  send({ kind: "progress", done, total });
  const response = await networkFetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller): void {
      const percent = Math.floor((100 * done) / total);
      done += chunk.length;
      if (Math.floor((100 * done) / total) > percent) send({ kind: "progress", done, total });
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body!.pipeThrough(counter)).blob();
}

async function load(): Promise<void> {
  // Without a cache (plain HTTP, blocked storage) the compiler still works.
  const cache = await self.caches?.open(CACHE).catch(() => undefined);
  const fresh = new Map<string, Blob>();
  self.fetch = async (url): Promise<Response> => {
    const part = parts.find(({ name }) => String(url).endsWith(`/${name}`))!;
    const address = addressOf(part.file);
    let packed = await (await cache?.match(address))?.blob();
    if (!packed) fresh.set(address, (packed = await downloadPart(address)));
    const unpacked = packed.stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
  };
  try {
    await loadClang();
  } catch (error) {
    // One of our parts may be damaged. Other copies of the site keep theirs in the same cache.
    await Promise.all(parts.map((part) => cache?.delete(addressOf(part.file))));
    throw error;
  }
  if (cache) await keep(cache, fresh).catch(() => {});
}

/** Only parts that have proved whole are kept, and those of older releases make room. */
async function keep(cache: Cache, fresh: Map<string, Blob>): Promise<void> {
  const current = new Set(parts.map((part) => addressOf(part.file)));
  const old = (await cache.keys()).filter(({ url }) => url.startsWith(addressOf("")) && !current.has(url));
  await Promise.all(old.map((request) => cache.delete(request)));
  await Promise.all([...fresh].map(([address, packed]) => cache.put(address, new Response(packed))));
}

let loaded: Promise<void> | undefined;

async function run({ args, files }: CompileJob): Promise<CompileResult> {
  let failure: "unavailable" | "crashed" = "unavailable";
  try {
    await (loaded ??= load());
    failure = "crashed";
    send({ kind: "compiling" });
    return { kind: "finished", ...(await runClang(args, files)) };
  } catch (error) {
    return { kind: failure, message: error instanceof Error ? error.message : String(error) };
  }
}

self.addEventListener("message", async ({ data }: MessageEvent<CompileJob>) => send(await run(data)));
