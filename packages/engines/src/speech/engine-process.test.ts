import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { testPace } from "../../../../test/support/pace.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { threadCount } from "../native/threads.ts";
import { transcribe, warmUp } from "./transcribe.ts";

/** Stands in for the engine where the real one cannot be made to misbehave. The file's name says what to do. */
const script = String.raw`#!/bin/bash
echo $$ >> "$1"
state() { echo '{"state":"'$1'"}'; }
account() { echo '{"unclear":[],"unread":['$2'],"isLast":'$1',"passages":['$3']}'; }
state loading; state loaded
while read -rd '' path && read -rd '' language && read -rd '' expected && read -rd '' prompt; do
  case "$path" in
    */SIG*) kill -s "$(basename "$path")" $$ ;;
    */exit) echo "the model could not be loaded" >&2; exit 1 ;;
    */hang) read -r ;;
    */slow) sleep 0.3 ;;
    */load) state loading; sleep 0.3; state loaded ;;
    */turn) echo '{"state":"working","model":"whisper"}'; kill -s SIGKILL $$ ;;
    */expected) prompt=$expected ;;
    */half) prompt=$'Gr\xc3' ;;
  esac
  pieces='[{"start":0,"end":1,"confidence":1,"text":" said '$prompt'"}]'
  passage='{"model":"whisper","language":"'$language'","languageProbability":1,"isDoubtful":false,"pieces":'$pieces'}'
  case "$path" in */stall) account false '{"start":1,"end":9}' "$passage"; read -r ;; esac
  account true '' "$passage"
done
`;

function standIn() {
  const folder = scratchFolder();
  const tools = { speechEnginePath: join(folder, "engine"), whisperModelPath: join(folder, "starts") };
  writeFileSync(tools.speechEnginePath, script, { mode: 0o755 });
  return {
    tools,
    ask: async (name: string, options = {}) =>
      (await transcribe(join(folder, name), { tools, signal: AbortSignal.timeout(30_000), ...options })).reading,
    started: () => readFileSync(tools.whisperModelPath, "utf8").trim().split("\n").map(Number),
  };
}

const hasEnded = (pid: number) => vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), 10_000);

test("calls made at once share one engine, and each gets its own answer", async () => {
  const { tools, ask, started } = standIn();
  warmUp(tools);
  const readings = await Promise.all([ask("slow", { prompt: "one" }), ask("quick", { prompt: "two" })]);
  expect(readings.map(({ text }) => text)).toEqual(["said one", "said two"]);
  expect(started()).toHaveLength(1);
});

test.each([
  ["SIGILL", /killed by SIGILL.*AVX2/],
  ["SIGKILL", /killed by SIGKILL.*memory/],
  ["exit", /exited with code 1 \(the model could not be loaded\)/],
])("%s is named in the failure, and the next call starts the engine again", async (name, message) => {
  const { ask } = standIn();
  await expect(ask(name)).rejects.toMatchObject({ reason: "cliError", message: expect.stringMatching(message) });
  expect(await ask("quick")).toMatchObject({ text: "said" });
});

test("an engine that died while idle costs no call", async () => {
  const { ask, started } = standIn();
  await ask("quick");
  process.kill(started()[0], "SIGKILL");
  await hasEnded(started()[0]);
  expect(await ask("quick")).toMatchObject({ text: "said" });
});

test("an engine that is missing is a failure that says what to run", async () => {
  const { tools, ask } = standIn();
  const missing = ask("quick", { tools: { ...tools, speechEnginePath: `${tools.speechEnginePath}-gone` } });
  await expect(missing).rejects.toThrow(/could not be started.*mediabus setup/);
});

test("an abort kills the engine and is a timeout", async () => {
  const { ask, started } = standIn();
  await ask("quick");
  await expect(ask("hang", { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ reason: "timeout" });
  await hasEnded(started()[0]);
  expect(await ask("quick")).toMatchObject({ text: "said" });
});

test("a model's loading and another recording's turn stop the clock, and reading does not", async () => {
  const { ask } = standIn();
  await ask("quick");
  const [reading, loading, waiting] = [testPace(), testPace(), testPace()];
  await Promise.all([ask("slow", { pace: reading }), ask("quick", { pace: waiting })]);
  await ask("load", { pace: loading });
  expect([reading, loading, waiting].map(({ uncountedMs }) => uncountedMs() > 250)).toEqual([false, true, true]);
});

test("an engine that stalls is killed at the call to wrap up, and what it had read is kept", async () => {
  const { ask, started } = standIn();
  await ask("quick");
  const wrapUp = new AbortController();
  const pace = testPace(wrapUp.signal);
  pace.progress.mockImplementation(() => void setImmediate(() => wrapUp.abort()));
  expect(await ask("stall", { pace })).toMatchObject({
    text: "said",
    losses: [{ code: "unreadSound", start: 1, end: 9 }],
  });
  await hasEnded(started()[0]);
});

test("a call that runs out of time in the queue leaves the one before it alone", async () => {
  const { ask, started } = standIn();
  const first = ask("slow");
  await expect(ask("hang", { signal: AbortSignal.timeout(20) })).rejects.toMatchObject({ reason: "timeout" });
  expect(await first).toMatchObject({ text: "said" });
  await ask("quick");
  expect(started()).toHaveLength(1);
});

test("half a character is marked and is a loss, and a zero byte in a prompt starts no new request", async () => {
  const { ask } = standIn();
  expect(await ask("half")).toMatchObject({ text: "said Gr\uFFFD", losses: [{ code: "unreadText" }] });
  expect(await ask("quick", { prompt: "a\0b" })).toMatchObject({ text: "said a b" });
});

test.each([
  ["de-DE", "de"],
  ["pt_BR", "pt"],
  ["nb-NO", "no"],
  ["auto", ""],
])("the language %s reaches the engine as %j", async (language, code) => {
  expect(await standIn().ask("quick", { language })).toMatchObject({ language: code });
});

test.each([
  [{ languages: ["hi-IN", "nb"] }, "hi no"],
  [{ languages: ["en", "zh-TW"] }, "en zh Hant"],
  [{ languages: ["zh-Hans-HK", "zh-TW"] }, "zh zh"],
  [{ language: "zh-Hant" }, "Hant"],
])("with %j the engine expects %j", async (options, codes) => {
  expect(await standIn().ask("expected", options)).toMatchObject({ text: `said ${codes}` });
});

test("a failure names the model that was at work", async () => {
  await expect(standIn().ask("turn")).rejects.toMatchObject({ reason: "cliError", model: "whisper" });
});

test("an idle engine does not keep Node alive", () => {
  const { tools } = standIn();
  const program = `
    const { transcribe } = await import(${JSON.stringify(join(import.meta.dirname, "transcribe.ts"))});
    const options = { tools: ${JSON.stringify(tools)}, signal: new AbortController().signal };
    console.log((await transcribe("/slow", options)).reading.text);`;
  expect(execFileSync(process.execPath, ["-e", program], { encoding: "utf8", timeout: 30_000 })).toBe("said\n");
});

test.each([
  [2, undefined, 2],
  [64, undefined, 8],
  [2, "1024", 1],
  [3, "3538", 2],
  [2, "10240", 2],
])("%i cores and Lambda memory %s make %i threads", (cores, megabytes, threads) => {
  expect(threadCount(cores, megabytes)).toBe(threads);
});
