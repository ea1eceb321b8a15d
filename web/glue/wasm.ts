// The two wasm modules. The build packs them as one file, after the length of the first.

import { XzReadableStream } from "xz-decompress";
import { fetchOk } from "./files";

interface Modules {
  page: Promise<WebAssembly.Module>;
  checker: Promise<WebAssembly.Module>;
}

const LENGTH_BYTES = 4;

async function fetchModules(): Promise<Modules> {
  const packed = await (await fetchOk(new URL("modules.bin", import.meta.url))).blob();
  const bytes = await new Response(new XzReadableStream(packed.stream())).arrayBuffer();
  const boundary = LENGTH_BYTES + new DataView(bytes).getUint32(0, true);
  return {
    page: WebAssembly.compile(bytes.slice(LENGTH_BYTES, boundary)),
    checker: WebAssembly.compile(bytes.slice(boundary)),
  };
}

export const modules: Promise<Modules> = fetchModules();
