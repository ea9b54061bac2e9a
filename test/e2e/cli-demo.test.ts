import { readdirSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { cliJson, descendantsOf, runCli, startCli, stillRunning } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { usersFolder } from "../support/users-folder.ts";

const user = await usersFolder();

test("with no files, keys or config, demo prints the event of the bundled sample and leaves nothing", async () => {
  const cwd = scratchFolder();

  const { code, stdout, stderr } = await runCli(["demo"], { cwd, env: { TMPDIR: cwd } });

  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/Media Understood.*\[Audio\]\nTranscript:\n.*blue umbrella.*audio ok \(parakeet\)/is);
  expect(readdirSync(cwd)).toEqual([]);
});

test("demo sends several files as one message", async () => {
  const { attachments, input, commandBody } = await cliJson(["demo", "note.oga", "photo.jpg", "--caption", "hi"], user);

  expect(attachments).toMatchObject([
    { kind: "audio", outcome: "ok" },
    { kind: "image", outcome: "ok" },
  ]);
  expect(input.uri).toMatch(/^s3:\/\/.*\/messages\//);
  expect(commandBody).toBe("hi");
});

test.for([
  ["while the stack starts", (demo) => vi.waitUntil(() => descendantsOf(demo.child.pid).length > 0, 50_000)],
  ["while a worker is busy", (_, calls) => vi.waitUntil(() => user.vendor.requests.length > calls, 50_000)],
])("Ctrl-C %s leaves no process and no file", async ([, moment]) => {
  const TMPDIR = scratchFolder();
  user.vendor.next({ fault: "hang" });
  const demo = startCli(["demo", "note.oga", "--json"], { ...user, env: { ...user.env, TMPDIR } });
  await demo.shows("stderr", /Starting/);
  await moment(demo, user.vendor.requests.length);
  const started = descendantsOf(demo.child.pid);

  // Under `npm start` it arrives twice.
  const [{ code, json }] = await Promise.all([demo.pressCtrlC(), demo.pressCtrlC()]);

  expect(code).toBe(1);
  expect(json().details.error.reason).toBe("interrupted");
  expect(started).not.toEqual([]);
  await vi.waitFor(() => expect(stillRunning(started)).toEqual([]), 3000);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
