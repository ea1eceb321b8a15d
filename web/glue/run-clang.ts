// Runs clang once over files in memory, in the page's worker or under Node.

import type { Tree } from "@yowasp/clang";

export interface ClangOutput {
  status: number;
  stdout: string;
  stderr: string;
}

function treeOf(files: Iterable<[string, string | Uint8Array]>): Tree {
  const root: Tree = Object.create(null);
  for (const [path, contents] of files) {
    const names = path.split("/").filter((name) => name !== "" && name !== ".");
    const file = names.pop()!;
    names.reduce((folder, name) => (folder[name] ??= Object.create(null)) as Tree, root)[file] = contents;
  }
  return root;
}

function collector(): { text: string; write: (bytes: Uint8Array | null) => void } {
  const decoder = new TextDecoder();
  const sink = {
    text: "",
    write(bytes: Uint8Array | null): void {
      if (bytes) sink.text += decoder.decode(bytes, { stream: true });
    },
  };
  return sink;
}

/** Imported late, because the package keeps the `fetch` that it finds. Left alone it prints its progress. */
export async function loadClang(): Promise<typeof import("@yowasp/clang")> {
  const clang = await import("@yowasp/clang");
  await clang.runLLVM(undefined, {}, { fetchProgress: () => {} });
  return clang;
}

/** Throws if clang itself breaks down, as it does when an expression is nested too deeply for the stack. */
export async function runClang(
  args: string[],
  files: Iterable<[string, string | Uint8Array]>,
  input: Uint8Array = new Uint8Array(),
): Promise<ClangOutput> {
  const { commands, Exit } = await loadClang();
  const [stdout, stderr] = [collector(), collector()];
  let read = 0;
  let status = 0;
  try {
    await commands.clang(args, treeOf(files), {
      stdin: (length) => (read < input.length ? input.subarray(read, (read += length)) : null),
      stdout: stdout.write,
      stderr: stderr.write,
    });
  } catch (error) {
    if (!(error instanceof Exit)) throw error;
    status = error.code;
  }
  return { status, stdout: stdout.text, stderr: stderr.text };
}
