// Files in and out of the page.

export function download(name: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

type Found = [path: string, file: File];

/** Enough for the page to say that there are too many. */
const MOST_FOUND = 5000;

async function collect(entry: FileSystemEntry, path: string, found: Found[]): Promise<void> {
  if (entry.isFile) {
    found.push([path, await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    for (const child of batch.filter(({ name }) => !name.startsWith("."))) {
      if (found.length > MOST_FOUND) throw new Error(`That folder has more than ${MOST_FOUND} files.`);
      await collect(child, path ? `${path}/${child.name}` : child.name, found);
    }
  }
}

/** Those that were chosen or dropped. A folder that is dropped alone is no part of the paths. */
export async function filesOf(source: DataTransfer | HTMLInputElement): Promise<Found[]> {
  // A drop can be asked only before the first `await`.
  const entries = "items" in source ? [...source.items].flatMap((item) => item.webkitGetAsEntry() ?? []) : [];
  if (!entries.some((entry) => entry.isDirectory)) return [...(source.files ?? [])].map((file) => [file.name, file]);
  const found: Found[] = [];
  for (const entry of entries) await collect(entry, entries.length === 1 ? "" : entry.name, found);
  return found.sort(([one], [other]) => one.localeCompare(other));
}

/** Unlike `file.text()`, this heeds the byte-order mark of UTF-16, in which spreadsheets save "Unicode text". */
export function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

/** The browser may say no, and on plain HTTP it cannot be asked. */
export function askToKeepStorage(): void {
  navigator.storage?.persist?.().catch(() => {});
}

/** Fails where there is no clipboard, as on plain HTTP. */
export async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

export async function fetchOk(url: string | URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** A text file from the folder that holds this script. */
export async function fetchAsset(path: string): Promise<string> {
  return (await fetchOk(new URL(path, import.meta.url))).text();
}
