// What a checker's worker does. Its first message is the compiled module; each later one is a request.

export function serve({ initSync, receive }: Bindings): void {
  self.addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | string>) => {
    if (typeof data === "string") {
      receive(data);
    } else {
      initSync({ module: data });
      self.postMessage("ready");
    }
  });
}

interface Bindings {
  initSync(options: { module: WebAssembly.Module }): unknown;
  receive(message: string): void;
}
