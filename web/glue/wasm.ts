// The wasm module of the page and the checker's workers, fetched and compiled once.

import { XzReadableStream } from "xz-decompress";
import { fetchOk } from "./files";

async function fetchModule(): Promise<WebAssembly.Module> {
  const packed = await (await fetchOk(new URL("module.bin", import.meta.url))).blob();
  return WebAssembly.compile(await new Response(new XzReadableStream(packed.stream())).arrayBuffer());
}

export const compiled: Promise<WebAssembly.Module> = fetchModule();
