import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import {
  cliJson,
  cliPath,
  descendantsOf,
  englishNote,
  repository,
  runCli,
  startCli,
  stillRunning,
} from "../support/cli.ts";
import { fixture } from "../support/fixtures.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { usersFolder } from "../support/users-folder.ts";
import { vendorReplies } from "../support/vendor-replies.ts";

const user = await usersFolder();

describe("understand", () => {
  test("transcribes through the launcher with no keys and no config, and leaves no file", async () => {
    const cwd = scratchFolder();
    const command = [process.execPath, join(repository, "packages/local/src/launcher/mediabus.js")];

    const detail = await cliJson(["understand", englishNote], { cwd, command, env: { TMPDIR: cwd } });

    expect(detail.transcript).toMatch(/weather is lovely today/i);
    expect(detail.statusLine).toBe("📎 Media: audio ok (parakeet)");
    expect(readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())).toEqual([]);
  });

  test("Ctrl-C leaves no process and no file", async () => {
    const cwd = scratchFolder();
    const understand = startCli(["understand", englishNote], { cwd, env: { TMPDIR: cwd } });
    const started = await vi.waitUntil(() => {
      const pids = descendantsOf(understand.child.pid);
      return pids.length > 0 && pids;
    }, 30_000);

    expect((await understand.pressCtrlC()).stdout).toBe("");

    await vi.waitFor(() => expect(stillRunning(started)).toEqual([]), 3000);
    expect([understand.child.signalCode, readdirSync(cwd)]).toEqual(["SIGINT", []]);
  });

  test("saves subtitles only where it is asked to, and removes those that earlier releases left", async () => {
    const [cwd, cache] = [scratchFolder(), scratchFolder()];
    mkdirSync(join(cache, "results/2026-01-31/abc"), { recursive: true });
    writeFileSync(join(cache, "results/2026-01-31/abc/def.srt"), "private");
    writeFileSync(join(cwd, "note.srt"), "the user's own");
    const place = { ...user, env: { ...user.env, TMPDIR: cwd } };
    const subtitlesWith = async (...flags) =>
      (await cliJson(["understand", "note.oga", ...flags], place)).attachments[0].subtitles;

    await runCli(["--version"], { cwd, env: { MEDIABUS_CACHE_DIR: cache } });
    expect(readdirSync(cache)).toEqual([]);
    expect(await subtitlesWith("--options", '{"audio":{"subtitles":"always"}}')).toBeUndefined();
    const { srt, vtt } = await subtitlesWith("--subtitles", cwd);

    expect(readdirSync(cwd)).toEqual(["note-2.srt", "note.srt", "note.vtt"]);
    expect(readFileSync(new URL(srt), "utf8")).toMatch(/^1\n00:00:00,\d{3} --> 00:00:0\d,\d{3}\nThe weather/);
    expect(readFileSync(new URL(vtt), "utf8")).toMatch(/^WEBVTT.*The weather/s);
  });

  test("a reader that leaves early is no error", async () => {
    const understand = startCli(["understand", "note.oga", "--dry-run"], user);
    understand.child.stdout.destroy();

    expect(await understand.ended).toMatchObject({ code: 0, stderr: "" });
  });

  test("makes one message of its files and flags, with --json before the command", async () => {
    const flags = ["--caption", "-Very nice?", "--session", "s:1", "--channel", "telegram", "--chat-type", "direct"];

    const { body, context } = (await runCli(["--json", "understand", "note.oga", "photo.jpg", ...flags], user)).json();

    expect(body).toMatch(/^User text:\n-Very nice\?\n\n\[Image\]\n.*\n\n\[Audio\]\n/s);
    expect(context).toMatchObject({ sessionKey: "s:1", channel: "telegram", chatType: "direct" });
  });

  test("shows a person each attempt, and shows control characters instead of sending them", async () => {
    user.vendor.next(vendorReplies.openAiTranscription("Hello\x9b2J"));

    const { stdout } = await runCli(["understand", "note.oga", "--caption", "\x1b]0;title\x07"], user);

    expect(stdout).toContain("\\u001b]0;title\\u0007");
    expect(stdout).toMatch(/note\.oga {2}audio\/ogg.*\n {2}ok {2}openai\//);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test("colours only where colour is wanted", async () => {
    const styled = async (env) => (await runCli(["doctor"], { ...user, env })).stdout.includes("\x1b[");

    expect(await Promise.all([{ FORCE_COLOR: "1" }, { NO_COLOR: "1" }].map(styled))).toEqual([true, false]);
  });

  test("gives the reason for a skip with exit 0, and installs nothing for a file that is no media", async () => {
    const cache = scratchFolder();
    const place = { ...user, env: { MEDIABUS_CACHE_DIR: cache } };

    writeFileSync(join(user.cwd, "junk.bin"), "\x01\x02\x03".repeat(800));

    const { code, stdout } = await runCli(["understand", "junk.bin"], place);

    expect(code).toBe(0);
    expect(stdout).toMatch(/skipped +(unsupported|tooSmall)/);
    expect(readdirSync(cache)).toEqual([]);
  });

  test("--dry-run shows the chain and why, and neither calls a vendor nor installs a tool", async () => {
    const cache = scratchFolder();
    const place = { ...user, env: { ...user.env, MEDIABUS_CACHE_DIR: cache } };
    const calls = user.vendor.requests.length;

    const allowed = await runCli(["understand", "note.oga", "--dry-run"], place);
    const denied = await cliJson(["understand", "note.oga", "--dry-run", "--channel", "discord"], place);

    expect(allowed.stdout).toMatch(/1\. +openai\/.*OPENAI_API_KEY.*\n +2\. +parakeet +the bundled fallback/);
    expect(denied.attachments[0].skip.reason).toBe("scope");
    expect(user.vendor.requests).toHaveLength(calls);
    expect(readdirSync(cache)).toEqual([]);
  });
});

describe("understand --text", () => {
  const textOf = (...args) => runCli(["understand", "--text", ...args], user);
  writeFileSync(join(user.cwd, "letter.txt"), "Dear Sir,\n\nplease pay by Friday.\n");
  writeFileSync(join(user.cwd, "noise.bin"), "\x01\x02\x03".repeat(800));

  test("prints each file's text, and no caption, heading, marker or status", async () => {
    user.vendor.next(vendorReplies.openAiTranscription("Good morning."));

    const ended = await textOf("note.oga", "letter.txt", "--caption", "Look");

    expect(ended).toMatchObject({
      code: 0,
      stdout: "Good morning.\n\nDear Sir,\n\nplease pay by Friday.\n",
    });
  });

  test("prints nothing for silence, with exit 0", async () => {
    const ended = await textOf(await fixture("silence.ogg"));

    expect(ended).toMatchObject({ code: 0, stdout: "", stderr: expect.stringMatching(/^\S*silence\.ogg: noSpeech/) });
  });

  test.for([
    ["no media", ["noise.bin"], /^error: noise\.bin: unsupported/],
    ["out of scope", ["note.oga", "--channel", "discord"], /^error: note\.oga: scope/],
  ])("prints nothing for a file that is %s, with exit 1", async ([, args, why]) => {
    expect(await textOf(...args)).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(why) });
  });

  test.for([
    ["a file", ["noise.bin"], /^error: noise\.bin/],
    ["the end of a file", ["--options", '{"document":{"maxChars":12}}'], /^warning: letter\.txt: /],
  ])("prints the rest when %s is missing, with exit 3", async ([, args, why]) => {
    const ended = await textOf("letter.txt", ...args);

    expect(ended).toMatchObject({
      code: 3,
      stdout: expect.stringMatching(/^Dear Sir/),
      stderr: expect.stringMatching(why),
    });
  });

  test("serves as another program's CLI entry", async () => {
    const inner = [cliPath, "understand", "--text", "--config", join(user.cwd, "inner.json5"), "{{MediaPath}}"];
    const models = [{ type: "cli", command: process.execPath, args: inner }];
    writeFileSync(join(user.cwd, "inner.json5"), "{}");
    writeFileSync(join(user.cwd, "outer.json5"), JSON.stringify({ tools: { media: { document: { models } } } }));

    const { attachments } = await cliJson(["understand", "letter.txt", "--config", "outer.json5"], user);

    expect(attachments).toMatchObject([{ model: "node", text: "Dear Sir,\n\nplease pay by Friday." }]);
  });
});

describe("an error is one JSON value, an exit code and what to do next", () => {
  mkdirSync(join(user.cwd, "album"));
  writeFileSync(join(user.cwd, "wrong.json5"), "{ tools: { media: { audio: { maxBytes: 'big' } } } }");

  test.concurrent.for([
    ["understand gone.oga", 1, /no file at .*gone\.oga\. Check the name/],
    ["demo album", 1, /album is a folder\. Name the files/],
    ["send /dev/null", 1, /is a pipe or a device\. Save it/],
    ["send note.oga", 1, /No local stack is running.*mediabus local.*--stage/],
    ["understand", 2, /missing required argument 'files'\n.*--help/],
    ["understnad note.oga", 2, /Did you mean understand/],
    ["understand note.oga --text", 2, /either --text or --json/],
    ["understand note.oga --text --dry-run", 2, /'--text' cannot be used with.*'--dry-run'/],
    ["tasks", 2, /a command is missing/],
    ["messages list --limit ten", 2, /--limit.*whole number/],
    ["watch --stage=", 2, /--stage.*Give a name/],
    ["music generate", 2, /--prompt/],
    ["music generate --prompt x --format flac", 2, /format/],
    ["understand note.oga --config wrong.json5", 2, /tools\.media\.audio\.maxBytes/],
    ["--config gone.json5 understand note.oga", 2, /gone\.json5 cannot be read/],
  ])("%s", async ([line, exitCode, message], { expect }) => {
    const { code, json, stderr } = await runCli([...line.split(" "), "--json"], user);

    expect(json()).toMatchObject({ isError: true, details: { error: { message: expect.stringMatching(message) } } });
    expect(stderr).toMatch(message);
    expect(code).toBe(exitCode);
  });
});

describe("doctor and setup", () => {
  test("doctor reports the tools, the chains, and which keys are set but not their values", async () => {
    const [report, { stdout }] = await Promise.all([cliJson(["doctor"], user), runCli(["doctor"], user)]);

    for (const tool of ["ffmpeg", "speechEngine", "whisperModel"])
      expect(existsSync(report.tools[tool].path)).toBe(true);
    expect(report.keys).toMatchObject({ OPENAI_API_KEY: true, GROQ_API_KEY: false });
    expect(report.chains.audio.map(({ model }) => model)).toEqual([expect.stringMatching(/^openai/), "parakeet"]);
    expect(report.chains.music[0].model).toMatch(/^minimax/);
    expect(stdout).toContain(report.cpuFeatures.join(" "));
    expect(stdout + JSON.stringify(report)).not.toContain("not-real");
  });

  test("doctor marks the music models that would be skipped", async () => {
    const musicGenerationModel = { primary: "google", fallbacks: ["acme/tune"] };
    writeFileSync(join(user.cwd, "music.json5"), JSON.stringify({ agents: { defaults: { musicGenerationModel } } }));

    const { chains } = await cliJson(["doctor", "--config", "music.json5"], user);

    expect(chains.music.map(({ skip }) => skip?.reason)).toEqual(["noKey", "unsupported", undefined]);
  });

  test("doctor still reports the tools when the config is wrong, and installs none", async () => {
    const place = { ...user, env: { MEDIABUS_CACHE_DIR: scratchFolder() } };

    const { code, json } = await runCli(["doctor", "--config", "wrong.json5", "--json"], place);

    expect(code).toBe(2);
    expect(json().config.problems).toEqual([expect.stringContaining("maxBytes")]);
    expect(json().tools.ffmpeg.installed).toBe(false);
  });

  test("setup ends with every tool installed", async () => {
    // A hub's mirror may lack PP-OCR, for which Tesseract stands in. whisper-cli is built only for a config that names it.
    // The same goes for what tells speakers, whose model is on another hub.
    const { ocrModels, onnxRuntime, whisperCli, whisperLicence, voicePrinter, speakerModel, ...tools } = (
      await cliJson(["setup"], user)
    ).tools;

    expect(new Set(Object.values(tools).map(({ installed }) => installed))).toEqual(new Set([true]));
    expect(onnxRuntime.installed || !ocrModels.installed).toBe(true);
    const { stdout } = await runCli(["setup"], user);
    expect(stdout).toContain(ocrModels.installed ? "Everything is installed" : "PP-OCR model could not be had");
  });
});

describe("music with no session", () => {
  test("runs in this process, and writes the track to a file", async () => {
    const flags = ["--prompt", "lo-fi", "--lyrics", "la la", "--duration-seconds", "30", "--output", "new/folder"];

    const { details } = await cliJson(["music", "generate", ...flags], user);

    const path = fileURLToPath(details.tracks[0].uri);
    expect(path).toContain(join(user.cwd, "new/folder"));
    expect(readFileSync(path).equals(user.track)).toBe(true);
    expect(user.vendor.requests.at(-1).json().lyrics).toBe("la la");
  });

  test("Ctrl-C cancels the task", async () => {
    const music = startCli(["music", "generate", "--prompt", "endless", "--json"], user);
    await vi.waitUntil(() => user.vendor.requests.at(-1)?.body.includes("endless"), 30_000);

    const { code, json } = await music.pressCtrlC();

    expect(json().details.state).toBe("cancelled");
    expect(code).toBe(1);
  });

  test("prints the tool's answer and exits with 1 when no provider makes the track", async () => {
    const { code, json } = await runCli(["music", "generate", "--prompt", "refused", "--json"], user);

    expect(json().details.state).toBe("failed");
    expect(code).toBe(1);
  });
});
