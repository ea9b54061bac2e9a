// The real OpenClaw, set up as docs/openclaw.md says, in front of the real `serve` and its engines.
// Only the agent's model and the music vendor are stood in for.
import { randomUUID } from "node:crypto";
import { globSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { cliPath, englishNote, examplesIn } from "../support/cli.ts";
import { generate, moving } from "../support/fixtures.ts";
import { type MusicVendors, musicKeys, startMusicVendors, streamOf } from "../support/music-vendors.ts";
import { pluginFolder } from "../support/openclaw-plugin.ts";
import { startServe } from "../support/serve.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { written } from "../support/written.ts";
import { openClawIn } from "./openclaw.ts";

vi.setConfig({ testTimeout: 240_000 });
const patience = { timeout: 90_000, interval: 200 };
const spoken = /weather is lovely today/i;

const [providerEntry, pluginSettings, commandEntry] = examplesIn("openclaw.md", "json");

const running = new AsyncDisposableStack();
let home: string;
let openClaw: Awaited<ReturnType<typeof openClawIn>>;
let gateway: Awaited<ReturnType<typeof openClaw.startGateway>>;
let agent: Awaited<ReturnType<typeof startVendorServer>>;
let composers: MusicVendors;

/** An agent that calls the music tool when it is asked for a song, and otherwise says "Noted." */
function answerAsAgent({ json }) {
  const { messages } = json();
  const isAsked = JSON.stringify(messages).includes("Sing to me") && !messages.some(({ role }) => role === "tool");
  const call = { name: "music_generate", arguments: JSON.stringify({ prompt: "A slow waltz" }) };
  const delta = isAsked
    ? { tool_calls: [{ index: 0, id: "call_1", type: "function", function: call }] }
    : { content: "Noted." };
  return streamOf({ choices: [{ index: 0, delta, finish_reason: isAsked ? "tool_calls" : "stop" }] }, "[DONE]");
}

beforeAll(async () => {
  home = realpathSync(mkdtempSync(join(tmpdir(), "mediabus-test-")));
  running.defer(() => rmSync(home, { recursive: true, force: true }));
  agent = running.use(await startVendorServer(answerAsAgent));
  composers = running.use(await startMusicVendors());
  const cwd = join(home, "serve");
  mkdirSync(cwd);
  const music = composers.config({ musicGenerationModel: { primary: "minimax" } });
  // Otherwise the key for music would make that vendor the first to see pictures too.
  const image = { models: [{ type: "engine", id: "picture" }] };
  const config = { ...music, tools: { media: { ...music.tools.media, image } } };
  const env = { MINIMAX_API_KEY: musicKeys.MINIMAX_API_KEY };
  const serve = running.use(await startServe({ cwd, config, env, flags: ["--require-key"] }));

  const bin = join(home, "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, "mediabus"), `#!/bin/sh\nexec "${process.execPath}" "${cliPath}" "$@"\n`, { mode: 0o755 });
  openClaw = await openClawIn(home, {
    PATH: bin + delimiter + process.env.PATH,
    MEDIABUS_CACHE_DIR: cacheDirectory(),
    MEDIABUS_API_KEY: (await serve.createKey("claw")).key,
  });
  await openClaw.run("plugins", "install", pluginFolder, "--force", "--accept-capabilities");
  for (const example of [providerEntry, pluginSettings]) openClaw.configure(JSON.parse(example));
  const models = [{ id: "agent", name: "agent", input: ["text"], contextWindow: 200_000 }];
  openClaw.configure({
    plugins: { entries: { mediabus: { config: { url: serve.url } } } },
    models: { providers: { standin: { baseUrl: agent.url, apiKey: "none", api: "openai-completions", models } } },
    agents: { defaults: { model: { primary: "standin/agent" } } },
    // The stand-in calls its tool by name, and does not search for it first.
    tools: { toolSearch: false },
  });
  gateway = running.use(await openClaw.startGateway());
}, 900_000);
afterAll(() => running.disposeAsync());

/** Sends a chat message in a session of its own, and gives all that the agent's model is then told. */
async function chat(caption: string, attachment?: { mimeType: string; fileName: string; bytes: Buffer }) {
  const id = randomUUID();
  const { bytes, ...file } = attachment ?? {};
  const attachments = bytes && [{ ...file, type: "file", content: bytes.toString("base64") }];
  const message = `${caption} (${id})`;
  const params = { sessionKey: `agent:main:${id}`, idempotencyKey: id, message, attachments };
  await openClaw.run("gateway", "call", "chat.send", "--timeout", "120000", "--params", JSON.stringify(params));
  const told = () =>
    agent.requests
      .filter(({ json, body }) => json().tools && body.includes(message))
      .flatMap(({ json }) => json().messages.filter(({ role }) => role !== "system"))
      .flatMap(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text) : content))
      .join("\n");
  await vi.waitFor(() => expect(told(), gateway.output.stdout + gateway.output.stderr).not.toBe(""), patience);
  return told;
}

const note = { mimeType: "audio/ogg", fileName: "note.ogg", bytes: readFileSync(englishNote) };
const transcript = /Transcript:\nThe weather is lovely today, so we will walk to the market/i;

async function damagedNote() {
  const whole = readFileSync(await generate("note.flac", ["-i", englishNote, "-ar", "16000", "-sample_fmt", "s16"]));
  return { mimeType: "audio/flac", fileName: "note.flac", bytes: whole.subarray(0, whole.length * 0.6) };
}

test("a voice note reaches the agent as our transcript", async () => {
  expect((await chat("Listen", note))()).toMatch(transcript);
});

test("OpenClaw's own command transcribes one too", async () => {
  expect(await openClaw.run("infer", "audio", "transcribe", "--file", englishNote)).toMatch(spoken);
});

test("one with a damaged end reaches it marked", async () => {
  const told = await chat("Listen", await damagedNote());
  expect(told()).toMatch(/Transcript:\n\[Incomplete: .+\]\nThe weather/i);
});

test("one that cannot be read reaches it as a failure", async () => {
  const bytes = Buffer.concat([readFileSync(englishNote).subarray(0, 47), Buffer.alloc(4000)]);
  const told = await chat("Listen", { mimeType: "audio/ogg", fileName: "note.ogg", bytes });
  expect(told()).toMatch(/could not be analyzed/);
  expect(told()).not.toContain("Transcript:");
});

test("a picture reaches it with the text in it", async () => {
  const bytes = readFileSync((await written([{ text: "Gate 42 closes at noon" }])).path);
  const told = await chat("Look", { mimeType: "image/png", fileName: "sign.png", bytes });
  expect(told()).toMatch(/Description:\nText in the image:\n<<<UNTRUSTED.*\nGate 42 closes at noon\n<<<END/);
});

test("a video reaches it with what is said", async () => {
  const bytes = readFileSync(
    await generate("clip.mp4", [...moving(4), "-i", englishNote, "-crf", "45", "-b:a", "32k"]),
  );
  const told = await chat("Watch", { mimeType: "video/mp4", fileName: "clip.mp4", bytes });
  expect(told().split("Description:\n")[1]).toMatch(spoken);
});

test("the agent's music_generate ends in the vendor's track, and the agent is woken with it", async () => {
  const told = await chat("Sing to me");
  await vi.waitFor(() => expect(told()).toMatch(/Generated 1 track with mediabus\/minimax\//), patience);
  expect(composers.payees("A slow waltz")).toEqual(["minimax"]);
  const [track] = globSync(join(home, ".openclaw/media/*music*/*.mp3"));
  expect(readFileSync(track)).toEqual(composers.mp3);
});

describe("with `understand --text` as its CLI entry, in place of the plugin", () => {
  beforeAll(async () => {
    await gateway[Symbol.asyncDispose]();
    openClaw.configure(JSON.parse(commandEntry));
    gateway = running.use(await openClaw.startGateway());
  }, 240_000);

  test("a voice note reaches the agent as its words alone", async () => {
    const told = await chat("Listen", note);
    expect(told()).toMatch(transcript);
    expect(told()).not.toMatch(/Media:|audio ok/);
  });

  test("one with a damaged end reaches it as a failure, and not as a shorter note", async () => {
    const told = await chat("Listen", await damagedNote());
    expect(told()).toMatch(/could not be analyzed/);
    expect(told()).not.toMatch(/weather/i);
  });
});
