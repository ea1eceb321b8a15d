// Starts workers that run the checker. Those of a kind share one compiled module, so a new one costs no download.

import { compiled } from "./wasm";

/** Resolves once the worker is ready for requests. */
export async function startChecker(inWorkshop: boolean): Promise<Worker> {
  const script = inWorkshop ? "workshop-worker.js" : "checker-worker.js";
  const worker = new Worker(new URL(script, import.meta.url), { type: "module", name: "checker" });
  try {
    return await new Promise<Worker>((resolve, reject) => {
      worker.addEventListener("message", () => resolve(worker), { once: true });
      worker.addEventListener("error", () => reject(new Error("its worker did not start")), { once: true });
      compiled(inWorkshop ? "workshop" : "page").then((module) => worker.postMessage(module), reject);
    });
  } catch (error) {
    worker.terminate();
    throw error;
  }
}
