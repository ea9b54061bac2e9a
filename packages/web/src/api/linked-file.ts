import { hasStatus } from "./request.ts";

/** A file on the server. Its `url` lapses after an hour, and `renew` gives a new one that has been seen to work. */
export interface LinkedFile {
  filename: string;
  url: string;
  renew(): Promise<string>;
  /** A copy that any browser takes, where the server can make one. */
  convert?(): Promise<Blob>;
}

/** Asking again will not bring it back. */
export class FileGone extends Error {
  override message = "The server no longer has this file: it has expired or was erased.";
}

export function linkedFile(
  { filename, url }: { filename: string; url: string },
  findAgain: () => Promise<{ url: string } | undefined>,
): LinkedFile {
  async function renew(): Promise<string> {
    const found = await findAgain().catch((error) => (hasStatus(error, 404) ? undefined : Promise.reject(error)));
    if (!found) throw new FileGone();
    await probe(found.url);
    return found.url;
  }
  return { filename, url, renew };
}

/** Neither a player nor a download tells why it got nothing. */
async function probe(url: string): Promise<void> {
  const answer = await fetch(url, { headers: { range: "bytes=0-0" }, cache: "no-store" }).catch(() => undefined);
  await answer?.body?.cancel();
  // A bucket need not let a script read what it lets a player play.
  const isUnknown = !answer && new URL(url).origin !== location.origin;
  // An empty file has no first byte.
  if (answer?.ok || answer?.status === 416 || isUnknown) return;
  throw answer?.status === 404 ? new FileGone() : new Error("The file could not be fetched from the server.");
}

export function download(href: string, filename: string): void {
  Object.assign(document.createElement("a"), { href, download: filename }).click();
}

export function downloadText(text: string, filename: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  download(href, filename);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
