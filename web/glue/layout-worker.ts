// Lays graphs out with Graphviz, which can take seconds.

import { instance } from "@viz-js/viz";

export type Layout = { svg: string } | { error: string };

const graphviz = instance();

async function layOut(dot: string): Promise<Layout> {
  try {
    return { svg: (await graphviz).renderString(dot, { format: "svg" }) };
  } catch (error) {
    return { error: String(error) };
  }
}

self.addEventListener("message", async ({ data }: MessageEvent<string>) => self.postMessage(await layOut(data)));
