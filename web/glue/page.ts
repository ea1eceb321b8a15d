// Starts the page.

import start from "page-bindings";
import * as glue from "./index";
import { compiled } from "./wasm";

Object.assign(globalThis, { glue });
const loading = document.getElementById("loading")!;
try {
  await start({ module_or_path: await compiled("page") });
  loading.remove();
  // This stores the site for use offline. Without it, as on plain HTTP, the page works all the same.
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
} catch (error) {
  loading.textContent = `Unspool could not start (${String(error)}). Reload the page to try again.`;
}
