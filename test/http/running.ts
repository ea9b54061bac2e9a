import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, onTestFinished } from "vitest";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startServe } from "../support/serve.ts";
import { callerOf } from "./caller.ts";
import { startVendors } from "./vendors.ts";

/** Stand-ins for a file of tests, and a way to start a `serve` on them that ends with its test. */
export async function serversOnVendors() {
  const vendors = await startVendors();
  afterAll(vendors.stop);
  async function start({ cwd = scratchFolder(), flags = [], config = {}, ...place } = {}) {
    const server = await startServe({
      cwd,
      flags,
      config: { ...vendors.config, ...config },
      env: vendors.keys,
      ...place,
    });
    onTestFinished(async () => void (await server.kill()));
    return {
      ...server,
      cwd,
      local: callerOf(server.url),
      as: async (tenant: string) => callerOf(server.url, (await server.createKey(tenant)).key),
      files: () => readdirSync(join(server.data, "files")),
      log: () =>
        server.output.stderr
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line)),
    };
  }
  return { vendors, start };
}
