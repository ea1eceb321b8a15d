#!/usr/bin/env node
// The page's clang as a command, so that tests need no other. `clang-server.ts` runs it, and it cannot see the disk:
// it is given copies of the include folders, the files named in the arguments, and what those include in quotes.

import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { deserialize, serialize } from "node:v8";
import type { ClangOutput } from "../../web/glue/run-clang";

const files = new Map<string, Uint8Array>();

/** Its working directory is its root, and its `/usr` is its own. */
function guestPath(path: string): string {
  return path.includes("..") || path.startsWith("/usr/") || path === "." ? `/host${resolve(path)}` : path;
}

function copy(host: string, guest: string): void {
  const status = statSync(host, { throwIfNoEntry: false });
  if (status?.isDirectory()) {
    for (const name of readdirSync(host)) copy(join(host, name), join(guest, name));
  } else if (status?.isFile() && !files.has(guest)) {
    const bytes = readFileSync(host);
    files.set(guest, bytes);
    for (const [, name] of bytes.toString().matchAll(/#\s*include\s*"([^"\n]+)"/g)) {
      copy(join(dirname(host), name!), join(dirname(guest), name!));
    }
  }
}

function share(path: string): string {
  copy(path, guestPath(path));
  return guestPath(path);
}

const given = process.argv.slice(2);
const passed: string[] = [];
let output = "-";
for (let argument = given.shift(); argument !== undefined; argument = given.shift()) {
  const [, flag, attached] = /^(-I|-isystem|-iquote|-idirafter|-include)(.*)$/.exec(argument) ?? [];
  if (flag) {
    passed.push(flag, share(attached || given.shift()!));
  } else if (argument === "-o") {
    output = given.shift()!;
    passed.push("-o", "-");
  } else {
    passed.push(statSync(argument, { throwIfNoEntry: false })?.isFile() ? share(argument) : argument);
  }
}

const readsInput = passed.some((argument, index) => argument === "-" && passed[index - 1] !== "-o");
const request = serialize([passed, files, readsInput ? readFileSync(0) : undefined]);
const result: ClangOutput = deserialize(await buffer(connect(process.env.CLANG_SOCKET!).end(request)));
process.stderr.write(result.stderr);
if (output === "-") process.stdout.write(result.stdout);
else if (result.status === 0) writeFileSync(output, result.stdout);
process.exitCode = result.status;
