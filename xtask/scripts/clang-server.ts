// Keeps the page's clang loaded for `clang.ts`, since loading it takes longer than a compile.
// It listens on the socket named in its argument, prints a line when ready, and ends with its standard input.

import { createServer } from "node:net";
import { deserialize, serialize } from "node:v8";
import { type ClangOutput, runClang } from "../../web/glue/run-clang";

const brokeDown = (error: unknown): ClangOutput => ({ status: 1, stdout: "", stderr: `${error}\n` });

/** A client that is killed at its time limit leaves half a request, or none. */
const answer = async (request: Buffer): Promise<ClangOutput> => runClang(...(deserialize(request) as Parameters<typeof runClang>));

createServer({ allowHalfOpen: true }, (client) => {
  const chunks: Buffer[] = [];
  client.on("data", (chunk: Buffer) => chunks.push(chunk));
  client.on("error", () => client.destroy());
  client.on("end", async () => client.end(serialize(await answer(Buffer.concat(chunks)).catch(brokeDown))));
}).listen(process.argv[2], () => console.log("ready"));

process.stdin.on("end", () => process.exit()).resume();
