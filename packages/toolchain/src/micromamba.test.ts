import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { cacheDirectory } from "./cache.js";
import { ensureMicromamba } from "./micromamba.js";
import { run } from "./run.js";

const program = "#!/bin/sh\necho 2.9.0\n";

async function release(answer: RequestListener) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/micromamba-linux-64`;
  return { url, sha256: createHash("sha256").update(program).digest("hex") };
}

beforeEach(() => {
  vi.stubEnv("MEDIABUS_CACHE_DIR", scratchFolder());
  vi.stubEnv("PATH", scratchFolder());
  vi.stubEnv("MAMBA_EXE", undefined);
  return () => vi.unstubAllEnvs();
});

describe("micromamba", () => {
  it("is the user's own when there is one", async () => {
    writeFileSync(join(`${process.env.PATH}`, "micromamba"), program, { mode: 0o755 });
    const answer = vi.fn<RequestListener>((_, response) => void response.end());
    expect(await ensureMicromamba(() => {}, await release(answer))).toBe("micromamba");
    expect(answer).not.toHaveBeenCalled();
  });

  it("is otherwise downloaded, through the redirect that GitHub answers with", async () => {
    const pinned = await release(({ url }, response) =>
      url === "/asset" ? response.end(program) : response.writeHead(302, { location: "/asset" }).end(),
    );
    expect(await run(await ensureMicromamba(() => {}, pinned), ["--version"])).toBe("2.9.0\n");
  });

  it.each<[string, RequestListener]>([
    ["SHA-256 differs", (_, response) => response.end(`${program}echo changed\n`)],
    ["HTTP 404", (_, response) => response.writeHead(404).end()],
    ["other side closed", (_, response) => response.write("#!", () => response.destroy())],
  ])("is asked of the user in one line, with nothing kept, on: %s", async (reason, answer) => {
    const oneLine = new RegExp(`^Install micromamba .*${reason}.*$`);
    await expect(ensureMicromamba(() => {}, await release(answer))).rejects.toThrow(oneLine);
    expect(readdirSync(cacheDirectory())).toEqual([]);
  });
});
