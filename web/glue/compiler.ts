// Hands jobs to clang's worker, one at a time. Only the newest job matters.

import type { ClangMessage, CompileJob, CompileResult } from "./clang-worker";

interface Order {
  job: CompileJob;
  /** A total of 0 says that the download is over. */
  onProgress: (done: number, total: number) => void;
  resolve: (result: CompileResult) => void;
}

/** A new worker takes seconds to start, so an outdated job gets this long to finish. */
const PATIENCE_MS = 3000;

let worker: Worker | undefined;
let running: Order | undefined;
let waiting: Order | undefined;
let compiling = false;
let impatience: ReturnType<typeof setTimeout> | undefined;

function finish(result: CompileResult): void {
  clearTimeout(impatience);
  if (result.kind !== "finished") {
    worker?.terminate();
    worker = undefined;
  }
  running?.resolve(result);
  [running, waiting, compiling, impatience] = [waiting, undefined, false, undefined];
  if (running) (worker ??= startWorker()).postMessage(running.job);
}

function limitOutdatedJob(): void {
  if (compiling && waiting) impatience ??= setTimeout(() => finish({ kind: "cancelled" }), PATIENCE_MS);
}

function startWorker(): Worker {
  const started = new Worker(new URL("clang-worker.js", import.meta.url), { type: "module", name: "clang" });
  started.addEventListener("error", () => finish({ kind: "unavailable", message: "its worker did not start" }));
  started.addEventListener("message", ({ data }: MessageEvent<ClangMessage>) => {
    if (started !== worker) return;
    if (data.kind === "progress") {
      (waiting ?? running)?.onProgress(data.done, data.total);
    } else if (data.kind === "compiling") {
      compiling = true;
      (waiting ?? running)?.onProgress(0, 0);
      limitOutdatedJob();
    } else {
      finish(data);
    }
  });
  return started;
}

/** Takes a `CompileJob` and gives a `CompileResult`, both as JSON. */
export async function compile(job: string, onProgress: Order["onProgress"]): Promise<string> {
  const result = await new Promise<CompileResult>((resolve) => {
    waiting?.resolve({ kind: "cancelled" });
    waiting = { job: JSON.parse(job), onProgress, resolve };
    if (running) {
      limitOutdatedJob();
    } else {
      [running, waiting] = [waiting, undefined];
      (worker ??= startWorker()).postMessage(running.job);
    }
  });
  return JSON.stringify(result);
}

export function cancelCompile(): void {
  waiting?.resolve({ kind: "cancelled" });
  waiting = undefined;
  if (running) finish({ kind: "cancelled" });
}
