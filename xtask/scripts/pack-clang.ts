// Compresses clang for a server that compresses nothing, and leaves out every header that is not for plain C.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar, parseTar } from "nanotar";

const source = "node_modules/@yowasp/clang/gen";
const output = process.argv[2]!;
const freestanding = /^include\/(std\w+|__std\w+|__float\w+|float|inttypes|iso646|limits|tgmath|varargs)\.h$/;

function contents(name: string): Uint8Array {
  const bytes = new Uint8Array(readFileSync(join(source, name)));
  if (!name.endsWith(".tar")) return bytes;
  const kept = parseTar(bytes).filter((entry) => entry.name === "include" || freestanding.test(entry.name));
  return createTar(kept.map((entry) => ({ name: entry.name, data: entry.data, attrs: { mtime: 0 } })));
}

mkdirSync(output, { recursive: true });
const parts = readdirSync(source)
  .filter((name) => name !== "bundle.js")
  .map((name) => {
    const packed = gzipSync(contents(name), { level: 9 });
    // Some servers unpack a `.gz` on the way. The hash keeps a cached part from being taken for a newer one.
    const file = `${name}.${createHash("sha256").update(packed).digest("hex").slice(0, 12)}.bin`;
    writeFileSync(join(output, file), packed);
    return { name, file, bytes: packed.length };
  });
writeFileSync(join(output, "manifest.json"), JSON.stringify(parts));
