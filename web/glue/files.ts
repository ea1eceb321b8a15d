// Files in and out of the page.

export function download(name: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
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
