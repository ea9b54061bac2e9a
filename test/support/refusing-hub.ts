import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";

/** For one test, set-up has this cache, and a hub of models that refuses every request once `onRequest` is done. */
export async function refusingHub(onRequest: () => unknown, cacheFolder: string) {
  const hub = createServer(async (_, response) => {
    await onRequest();
    response.writeHead(403).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => {
    hub.close().closeAllConnections();
    vi.unstubAllEnvs();
  });
  await once(hub, "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(hub.address() as AddressInfo).port}`);
  vi.stubEnv("MEDIABUS_CACHE_DIR", cacheFolder);
  vi.stubEnv("MEDIABUS_MODELS_DIR", "");
}
