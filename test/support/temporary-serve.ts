import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startServe } from "./serve.ts";

/** `mediabus serve` in a folder of its own, until `running` is disposed. */
export async function temporaryServe(running: AsyncDisposableStack, options: object = {}) {
  const folder = running.use(await mkdtempDisposable(join(tmpdir(), "mediabus-test-")));
  return running.use(await startServe({ cwd: folder.path, ...options }));
}
