import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { accountOf } from "@mediabus/core/usage/ledger";
import { openDataFolder } from "@mediabus/runtime/runner/data-folder";
import { afterAll, expect, test, vi } from "vitest";
import { cliPath, runCli } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startServe } from "../support/serve.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { callerOf } from "./caller.ts";
import { prompted, startVendors } from "./vendors.ts";

const vendors = await startVendors();
afterAll(vendors.stop);
const start = (cwd: string) => startServe({ cwd, config: vendors.config, env: vendors.keys });
const dayMs = 86_400_000;

/** Leaves a folder with one message that was with its vendor when the server was killed. */
async function killedAtWork(cwd: string, word: string) {
  vendors.hung.add(word);
  await using server = await start(cwd);
  const { messageId } = await callerOf(server.url).send(prompted(word), { wait: 0 });
  await vi.waitUntil(() => vendors.callsWith(word).length === 1, 30_000);
  await server.kill();
  return { messageId, data: server.data };
}

async function resultAfterStart(cwd: string, messageId: string) {
  await using server = await start(cwd);
  return (await callerOf(server.url).ok("GET", `/v1/messages/${messageId}?wait=40`)).result;
}

test("a day for which no server ran does not count towards a deadline", async () => {
  const [cwd, word] = [scratchFolder(), randomUUID()];
  const { messageId, data } = await killedAtWork(cwd, word);
  {
    using folder = await openDataFolder(data);
    const yesterday = new Date(Date.now() - dayMs).toISOString();
    folder.tables.messages.put({ ...folder.tables.messages.get(messageId), startedAt: yesterday });
  }
  vendors.hung.delete(word);
  expect((await resultAfterStart(cwd, messageId)).transcript).toBe(vendorText.transcript);
});

test("a track that was made while no server ran is fetched, though its task is overdue", async () => {
  const [cwd, prompt] = [scratchFolder(), `${randomUUID()} comfy:running`];
  await using first = await start(cwd);
  const { taskId } = await callerOf(first.url).ok("POST", "/v1/music", { prompt, model: "comfy" });
  await vi.waitUntil(() => vendors.music.jobOf(prompt), 30_000);
  await first.kill();
  {
    using folder = await openDataFolder(first.data);
    const task = folder.tables.tasks.get(taskId);
    const yesterday = Date.now() - dayMs;
    const sent = { ...task.sent, deadline: yesterday };
    folder.tables.tasks.put({ ...task, sent, deadlineAt: new Date(yesterday).toISOString() });
  }
  vendors.music.jobs.set(vendors.music.jobOf(prompt), "success");
  await using second = await start(cwd);
  const task = await callerOf(second.url).ok("GET", `/v1/music/${taskId}?wait=40`);
  expect([task.state, vendors.music.payees(prompt)]).toEqual(["succeeded", ["comfy"]]);
});

test("Ctrl-C still stops a server cleanly after a full garbage collection", async () => {
  const collecting = "data:text/javascript,setInterval(gc, 200).unref()";
  const command = [process.execPath, "--expose-gc", "--import", collecting, cliPath];
  const server = await startServe({ cwd: scratchFolder(), config: vendors.config, env: vendors.keys, command });
  await sleep(1000);
  expect((await server.stop()).code).toBe(0);
});

test("a job that is cut off five times ends as crashed", async () => {
  const [cwd, word] = [scratchFolder(), randomUUID()];
  const { messageId } = await killedAtWork(cwd, word);
  for (let calls = 2; calls <= 5; calls++) {
    await using server = await start(cwd);
    await vi.waitUntil(() => vendors.callsWith(word).length === calls, 30_000);
    await server.kill();
  }
  expect((await resultAfterStart(cwd, messageId)).attachments).toMatchObject([
    { outcome: "failed", reason: "crashed" },
  ]);
  expect(vendors.callsWith(word)).toHaveLength(5);
});

test("a message and its file are kept for retentionDays, and its cost for 400 days", async () => {
  const server = await start(scratchFolder());
  const { messageId } = await callerOf(server.url).send();
  await server.stop();
  using folder = await openDataFolder(server.data);
  const keptAfter = async (days: number) => {
    await folder.expire(Date.now() + days * dayMs, 30);
    const tallies = await folder.ledger.tallies(accountOf("local"), "2000-01-01", "2999-01-01");
    const files = readdirSync(join(server.data, "files"));
    return [folder.tables.messages.get(messageId), files[0], tallies[0]].map(Boolean);
  };
  expect(await keptAfter(29)).toEqual([true, true, true]);
  expect(await keptAfter(32)).toEqual([false, false, true]);
  expect(await keptAfter(402)).toEqual([false, false, false]);
});

test("a folder that a later release wrote is refused", async () => {
  const cwd = scratchFolder();
  using database = new DatabaseSync(join(cwd, "mediabus.db"));
  database.exec("PRAGMA user_version = 3");
  const { code, stderr } = await runCli(["serve", "--port", "0", "--data", "."], { cwd });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("A later mediabus wrote") });
});
