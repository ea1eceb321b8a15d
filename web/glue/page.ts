// Starts the page.

import start from "page-bindings";
import { checkerModule } from "./checker";

// Fetch both modules at once. If this one fails, the first check says so.
checkerModule().catch(() => {});

const loading = document.getElementById("loading")!;
try {
  await start({ module_or_path: new URL("page.wasm", import.meta.url) });
  loading.remove();
} catch (error) {
  loading.textContent = `Unspool could not start (${String(error)}). Reload the page to try again.`;
}
