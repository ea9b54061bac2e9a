/** A file on the server. Its `url` lapses after an hour, and `renew` gives a new one. */
export interface LinkedFile {
  filename: string;
  url: string;
  renew(): Promise<string>;
}

export function linkedFile(
  { filename, url }: { filename: string; url: string },
  findAgain: () => Promise<{ url: string } | undefined>,
): LinkedFile {
  async function renew(): Promise<string> {
    const found = await findAgain();
    if (!found) throw new Error("The server no longer has this file.");
    return found.url;
  }
  return { filename, url, renew };
}

export function download(href: string, filename: string): void {
  Object.assign(document.createElement("a"), { href, download: filename }).click();
}

export function downloadText(text: string, filename: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  download(href, filename);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
