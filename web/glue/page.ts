// Starts the page.

import start from "page-bindings";
import { checkerModule } from "./checker";
import { fetchModule } from "./files";

const pageModule = fetchModule("page");
// Fetch both modules at once. If this one fails, the first check says so.
checkerModule().catch(() => {});

const loading = document.getElementById("loading")!;
try {
  await start({ module_or_path: await pageModule });
  loading.remove();
  // Storing the site for use offline waits for the first check's files. Without it the page works all the same.
  checkerModule()
    .then(() => navigator.serviceWorker.register("service-worker.js"))
    .catch(() => {});
} catch (error) {
  loading.textContent = `Unspool could not start (${String(error)}). Reload the page to try again.`;
}
