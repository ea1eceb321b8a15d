// The checker's worker. Its first message is the compiled module; each later one is a request.

import { initSync, receive } from "bindings";

self.addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") {
    receive(data);
  } else {
    initSync({ module: data });
    self.postMessage("ready");
  }
});
