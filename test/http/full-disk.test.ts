import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../support/scratch-folder.ts";
import { formOf, refusal } from "./caller.ts";
import { serversOnVendors } from "./running.ts";
import { prompted } from "./vendors.ts";

const { vendors, start } = await serversOnVendors();
const mebibyte = 1024 * 1024;
const fileOf = (mebibytes: number) => new File([randomBytes(mebibytes * mebibyte)], "noise");
const diskFull = refusal(503, "unavailable", /disk is full/);

/** A working folder whose `.mediabus` is a file system of 48 MiB. */
function smallDisk({ skip }) {
  const cwd = scratchFolder();
  const data = join(cwd, ".mediabus");
  mkdirSync(data);
  skip(spawnSync("mount", ["-t", "tmpfs", "-o", "size=48m", "tmpfs", data]).status !== 0, "it may not mount a tmpfs");
  onTestFinished(() => void spawnSync("umount", ["--lazy", data]));
  const filler = join(data, "filler");
  return {
    cwd,
    fill: () => expect(() => appendFileSync(filler, Buffer.alloc(48 * mebibyte))).toThrow(/ENOSPC/),
    free: () => rmSync(filler),
  };
}

test("on a disk that something else has filled, it says so, starts, revokes and erases", async (context) => {
  const disk = smallDisk(context);
  const first = await start({ cwd: disk.cwd });
  const [{ id, key }, caller] = [await first.createKey("a"), await first.as("a")];
  const { messageId } = await caller.send({ file: fileOf(12) });
  disk.fill();
  expect(await caller.request("POST", "/v1/messages", formOf({ file: fileOf(1) }))).toMatchObject(diskFull);
  expect(await first.local.request("GET", "/health")).toMatchObject({ status: 503, body: { message: /disk is full/ } });
  await vi.waitFor(() => expect(first.log().at(-1).message).toMatch(/disk is full/));

  await first.kill();
  disk.fill();
  const second = await start({ cwd: disk.cwd, flags: ["--port", new URL(first.url).port] });
  disk.fill();
  await second.revokeKey(id);
  expect((await second.local.request("GET", "/v1/service", undefined, { authorization: `Bearer ${key}` })).status).toBe(
    401,
  );
  disk.fill();
  expect((await caller.ok("GET", `/v1/messages/${messageId}`)).state).toBe("understood");
  expect(await caller.ok("DELETE", `/v1/messages/${messageId}`)).toMatchObject({ done: true });
  expect((await caller.transcribe()).status).toBe(200);
  await second.local.ok("GET", "/health");
});

test("a reading that finds no room is made again once there is some", async (context) => {
  const disk = smallDisk(context);
  const { local, log } = await start({ cwd: disk.cwd });
  const gate = Promise.withResolvers<void>();
  vendors.held.set("held-for-disk", gate.promise);
  const { messageId } = await local.send(prompted("held-for-disk"), { wait: 0 });
  await vi.waitUntil(() => vendors.callsWith("held-for-disk").length === 1, 10_000);
  // Erasing empties the log, so that the next write must grow it.
  await local.ok("POST", "/v1/erase", { sessionKey: "none" });
  disk.fill();
  gate.resolve();
  await vi.waitUntil(() => log().some(({ error }) => error === "The disk is full"), 10_000);
  disk.free();
  expect(await local.ok("GET", `/v1/messages/${messageId}?wait=40`)).toMatchObject({ outcome: "ok" });
});

test("no tenant can fill it for another, and a form that is too much is not called malformed", async (context) => {
  const server = await start({ cwd: smallDisk(context).cwd });
  const [greedy, modest] = [await server.as("a"), await server.as("b")];
  const send = (mebibytes) => greedy.request("POST", "/v1/messages", formOf({ file: fileOf(mebibytes) }));
  const nearlyFull = refusal(429, "quota", /disk is nearly full/);
  expect(await send(60)).toMatchObject(nearlyFull);
  let answer = await send(1);
  while (answer.status === 202) answer = await send(1);
  expect(answer).toMatchObject(nearlyFull);
  expect((await modest.transcribe()).status).toBe(200);
});
