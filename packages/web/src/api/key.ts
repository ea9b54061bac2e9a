const storageName = "mediabus-key";
const listeners = new Set<(complaint?: string) => void>();

let key = withStorage((storage) => storage.getItem(storageName)) ?? undefined;

// Another tab has entered or forgotten it.
addEventListener("storage", () => {
  const stored = withStorage((storage) => storage.getItem(storageName)) ?? undefined;
  if (stored === key) return;
  key = stored;
  for (const listener of listeners) listener();
});

export const currentKey = (): string | undefined => key;

export function keepKey(newKey: string): void {
  key = newKey;
  withStorage((storage) => storage.setItem(storageName, newKey));
  for (const listener of listeners) listener();
}

/** `complaint` is the server's, where it refused the key. */
export function forgetKey(complaint?: string): void {
  // Another tab may have stored a good one a moment ago.
  withStorage((storage) => storage.getItem(storageName) === key && storage.removeItem(storageName));
  key = undefined;
  for (const listener of listeners) listener(complaint);
}

/** Gives a function that stops listening. */
export function onKeyChange(listener: (complaint?: string) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Where a browser forbids storage, the key lasts until the next reload. */
function withStorage<Value>(work: (storage: Storage) => Value): Value | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}
