import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { document } from "@mediabus/engines/document/index";
import { packagePath } from "@mediabus/toolchain/package-path";
import { buildSync } from "esbuild";
import { expect, test, vi } from "vitest";
import { readDocument, textOf, withDocument } from "../support/documents/read.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

/** A parser that runs `code` for each document, whose content is `text`. */
function standIn(code) {
  const documentParserPath = join(scratchFolder(), "parser.mjs");
  const contents = `import { answer, receive, report } from "./channel.ts";
    const say = (text) => { report({ type: "text", text: String(text) }); answer(); };
    const wait = (ms) => new Promise((done) => setTimeout(done, ms));
    for (;;) { const text = String(receive()[1]); let memoryBytes = 1; ${code}; answer({ memoryBytes }); }`;
  const stdin = { contents, resolveDir: packagePath("packages/engines/src/document/parser") };
  buildSync({ stdin, bundle: true, format: "esm", platform: "node", outfile: documentParserPath });
  return { tools: { documentParserPath } };
}

const isRunning = (pid) => {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).startsWith("Z");
  } catch {
    return false;
  }
};

test("it has no environment, and can read no file, write none and start no program", async () => {
  const secret = join(scratchFolder(), "secret.txt");
  writeFileSync(secret, "secret");
  const code = `
    const [fs, { execFileSync }] = [await import("node:fs"), await import("node:child_process")];
    const secret = ${JSON.stringify(secret)};
    say("PATH" in process.env);
    for (const act of [() => fs.readFileSync(secret), () => fs.writeFileSync(secret, ""), () => execFileSync("/bin/true")]) {
      try { act(); } catch (error) { say(" " + error.code); }
    }`;
  expect(await textOf("Hi", standIn(code))).toBe(`false${" ERR_ACCESS_DENIED".repeat(3)}`);
});

test("its code has none of Node's modules for the network", () => {
  const folder = packagePath("dist/document-parser");
  const files = readdirSync(folder).filter((name) => name.endsWith(".mjs"));
  const code = files.map((name) => readFileSync(join(folder, name), "utf8")).join("\n");
  expect(code).toMatch(/["']node:fs["']/);
  expect(code.match(/(?:from|import\(?|\w\()["'](?:node:)?(?:net|tls|dgram|dns|https?|http2)["']/g)).toBeNull();
});

test("it fails only its document when it dies, and its error is not passed on", async () => {
  await expect(readDocument("Hi", standIn('process.kill(process.pid, "SIGKILL")'))).rejects.toMatchObject({
    reason: "crashed",
  });
  expect(await readDocument("Hi", standIn('say("So far"); throw new Error("private words")'))).toMatchObject({
    text: "So far",
    warnings: [
      "Reading stopped early, so some of the text may be missing or wrong. The document's parser exited with code 1.",
    ],
  });
});

test("it is stopped when it says nothing for a sixth of the entry's time", async () => {
  const reading = readDocument("Hi", { ...standIn("await wait(60_000)"), timeoutSeconds: 6 });
  await expect(reading).rejects.toMatchObject({ reason: "tooLarge", message: expect.stringContaining("1 s") });
});

test("each page is progress, and the pages that were read are kept when it is time to wrap up", async () => {
  const code = `report({ type: "pageCount", count: 9, unit: "page" });
    for (const page of [1, 2]) { report({ type: "page", page }); say("Words. "); }
    await wait(60_000)`;
  const wrapUp = new AbortController();
  let steps = 0;
  const progress = () => ++steps === 4 && wrapUp.abort();
  const reading = await withDocument("Hi", standIn(code), (entry, context) =>
    document.read(entry, { ...context, pace: { ...context.pace, progress, wrapUp: wrapUp.signal } }),
  );
  expect(reading).toMatchObject({
    text: "Words. Words.",
    losses: [{ code: "unreadPages", message: expect.stringContaining("page 2 of 9"), pages: [2, 3, 4, 5, 6, 7, 8, 9] }],
  });
});

test("it is kept for its owner's next document, and never given another's", async () => {
  const parser = standIn("say(process.pid)");
  const pids = [];
  for (const owner of ["a", "b", undefined, "a", "b"]) pids.push(await textOf("Hi", { ...parser, owner }));
  expect([new Set(pids).size, pids.slice(3)]).toEqual([3, pids.slice(0, 2)]);
});

test.for([
  ["a failure", 'report({ type: "failure", reason: "unreadable", message: "" })'],
  ["damage", 'report({ type: "loss", loss: { code: "damaged", message: "" } })'],
  ["a document that leaves much memory taken", "memoryBytes = 300e6"],
])("after %s it is ended, and a fresh one is started", async ([, fault]) => {
  const parser = standIn(`say(process.pid); ${fault}`);
  const first = await textOf("Hi", parser);
  expect(await textOf("Hi", parser)).not.toBe(first);
  await vi.waitFor(() => expect(isRunning(first)).toBe(false));
});

test("only so many work at once, and four are kept", async () => {
  const [parser, most] = [standIn("say(process.pid); await wait(50)"), Math.max(4, availableParallelism())];
  const pids = new Set(await Promise.all(Array.from({ length: most + 4 }, () => textOf("Hi", parser))));
  expect(pids.size).toBeLessThanOrEqual(most);
  for (const owner of ["a", "b"]) pids.add(await textOf("Hi", { ...parser, owner }));
  await vi.waitFor(() => expect([...pids].filter(isRunning)).toHaveLength(4));
});

test("a resting one neither keeps Node alive nor outlives it", async () => {
  const program = `import { textOf } from ${JSON.stringify(packagePath("test/support/documents/read.ts"))};
    console.log(await textOf("Hi", ${JSON.stringify(standIn("say(process.pid)"))}));`;
  const pid = execFileSync(process.execPath, ["--input-type=module", "-e", program], { timeout: 30_000 });
  expect(String(pid)).toMatch(/^\d+\n$/);
  await vi.waitFor(() => expect(isRunning(String(pid).trim())).toBe(false));
});
