// Modules that the build generates; `xtask/src/site.rs` says where they are.

declare module "*-bindings" {
  export default function start(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export function receive(message: string): void;
}

declare module "clang-manifest" {
  const parts: { name: string; file: string; bytes: number }[];
  export default parts;
}

declare module "release-manifest" {
  const release: { name: string; files: Record<string, string> };
  export default release;
}
