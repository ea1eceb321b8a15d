// What the Rust side calls; `web/src/glue.rs` declares it.

export { startChecker } from "./checker";
export { cancelCompile, compile } from "./compiler";
export { Editor } from "./editor";
export { askToKeepStorage, copy, download, fetchAsset, filesOf, readText } from "./files";
export { GraphCanvas } from "./graph";

export function revealAll(selector: string): void {
  for (const element of document.querySelectorAll(selector)) element.scrollIntoView({ block: "nearest" });
}
