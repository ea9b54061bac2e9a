import { createHash, randomBytes, randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { cliJson, runCli } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { callerOf, refusal } from "./caller.ts";
import { serversOnVendors } from "./running.ts";
import { prompted } from "./vendors.ts";

const { vendors, start } = await serversOnVendors();

describe("Ctrl-C", () => {
  test("takes no more work, answers waiters with their ids, and lets a paid call end", async () => {
    const [prompt, word] = [randomUUID(), randomUUID()];
    const release = vendors.music.hold(prompt);
    vendors.hung.add(word);
    const server = await start();
    const waitingForTrack = server.local.request("POST", "/v1/music?wait=60", { prompt, model: "google" });
    const waitingForText = server.local.send(prompted(word));
    await vi.waitUntil(() => vendors.music.payees(prompt).length === 1 && vendors.callsWith(word).length === 1, 20_000);

    const ended = server.stop();
    const [{ status, body }, { messageId }] = await Promise.all([waitingForTrack, waitingForText]);
    expect([status, body.state]).toEqual([202, "running"]);
    expect(await server.local.transcribe()).toMatchObject(refusal(503, "unavailable", /stopping/));
    expect((await server.local.request("GET", "/health")).status).toBe(503);
    release();
    expect((await ended).code).toBe(0);

    vendors.hung.delete(word);
    const { local } = await start({ cwd: server.cwd });
    expect([(await local.ok("GET", `/v1/music/${body.taskId}`)).state, vendors.music.payees(prompt)]).toEqual([
      "succeeded",
      ["google"],
    ]);
    expect((await local.ok("GET", `/v1/messages/${messageId}?wait=40`)).result.transcript).toBe(vendorText.transcript);
  });

  test("stops at once the second time, though not for an echo of the first", async () => {
    const prompt = `${randomUUID()} google:hang`;
    const server = await start();
    await server.local.ok("POST", "/v1/music", { prompt, model: "google" });
    await vi.waitUntil(() => vendors.music.payees(prompt).length === 1, 20_000);
    server.stop();
    await server.shows("stderr", /second signal/);
    server.stop();
    await sleep(500);
    expect(server.child.exitCode).toBe(null);
    expect((await server.stop()).code).toBe(0);
  });
});

describe("backup", () => {
  const hashOf = (bytes) => createHash("sha256").update(new Uint8Array(bytes)).digest("hex");

  test("under load gives a folder with every message that was accepted before it, its files and the keys", async () => {
    const server = await start();
    const { key } = await server.createKey("a");
    const caller = callerOf(server.url, key);
    const kept = new Map<string, string>();
    let isLoaded = true;
    async function load(isErasing: boolean) {
      while (isLoaded) {
        const bytes = randomBytes(50_000);
        const { messageId } = await caller.send({ file: new File([bytes], "noise") }, { wait: 0 });
        if (isErasing) await caller.ok("DELETE", `/v1/messages/${messageId}`);
        else kept.set(messageId, hashOf(bytes));
      }
    }
    const loading = Promise.all([false, true, true].map(load));
    await vi.waitUntil(() => kept.size >= 20, 30_000);
    const before = new Map(kept);
    const cwd = scratchFolder();
    const made = await cliJson(["backup", "--output", join(cwd, ".mediabus")], server);
    isLoaded = false;
    await loading;
    expect(made.messages).toBeGreaterThanOrEqual(before.size);

    const restored = callerOf((await start({ cwd })).url, key);
    const found = new Map<string, string>();
    for (let cursor = ""; cursor !== undefined; ) {
      const page = await restored.ok("GET", `/v1/messages?limit=100${cursor && `&cursor=${cursor}`}`);
      for (const { messageId } of page.messages) {
        const { files } = await restored.ok("GET", `/v1/messages/${messageId}?wait=40`);
        const response = await fetch(files[0].url);
        expect(response.status).toBe(200);
        found.set(messageId, hashOf(await response.arrayBuffer()));
      }
      cursor = page.cursor;
    }
    expect(Object.fromEntries(found)).toMatchObject(Object.fromEntries(before));
  });

  test("refuses a folder that is not a server's, and one that is not empty", async () => {
    const { cwd } = await start();
    const refused = (message) => ({ stderr: expect.stringMatching(message) });
    expect(await runCli(["backup", "--data", ".", "--output", "b"], { cwd })).toMatchObject(refused(/no folder of/));
    expect(await runCli(["backup", "--output", "."], { cwd })).toMatchObject(refused(/not empty/));
  });
});
