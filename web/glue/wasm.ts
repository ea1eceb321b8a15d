// The wasm modules, each fetched and compiled once. `xtask/src/packing.rs` describes their form.

import { XzReadableStream } from "xz-decompress";
import { fetchOk } from "./files";

const modules = new Map<string, Promise<WebAssembly.Module>>();

/** Which stream holds the number after this byte of the first, if another does. */
function streamAfter(byte: number, previous: number): number {
  if (byte === 0x20) return 1;
  if (byte === 0x21 || byte === 0x22) return 2;
  if (byte === 0x0c || byte === 0x0d) return 3;
  const isAccess = previous >= 0x28 && previous <= 0x3e && byte <= 3;
  return isAccess || (byte === 0x41 && previous === 0x20) ? 4 : 0;
}

function weave(packed: ArrayBuffer): Uint8Array<ArrayBuffer> {
  const [header, bytes] = [new DataView(packed), new Uint8Array(packed)];
  const starts = [0, 1, 2, 3, 4, 5].map((stream) => header.getUint32(4 * stream, true));
  const [next, module] = [Uint32Array.from(starts), new Uint8Array(bytes.length - starts[0]!)];
  let [length, previous] = [0, 0];
  while (next[0]! < starts[1]!) {
    const byte = (module[length++] = bytes[next[0]!++]!);
    const stream = streamAfter(byte, previous);
    if (stream > 0) while ((module[length++] = bytes[next[stream]!++]!) >= 0x80);
    previous = byte;
  }
  module.set(bytes.subarray(starts[5]), length);
  return module;
}

async function fetchModule(name: string): Promise<WebAssembly.Module> {
  const packed = await (await fetchOk(new URL(`${name}.bin`, import.meta.url))).blob();
  return WebAssembly.compile(weave(await new Response(new XzReadableStream(packed.stream())).arrayBuffer()));
}

export function compiled(name: "page" | "workshop"): Promise<WebAssembly.Module> {
  if (!modules.has(name)) {
    modules.set(name, fetchModule(name));
    // So that it can be tried again.
    modules.get(name)!.catch(() => modules.delete(name));
  }
  return modules.get(name)!;
}
