import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { templateNames } from "@mediabus/core/chain/templates";
import type { Reading } from "@mediabus/core/reading";
import { describe, expect, test } from "vitest";
import { fixture } from "../../../../test/support/fixtures.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { echoArguments, program, runCli } from "../../../../test/support/vendor-programs.ts";

const media = ["{{MediaPath}}"];
const textOf = (outcome: unknown) => (outcome as Reading).text;

describe("arguments", () => {
  test("every template is filled", async () => {
    const args = templateNames.map((name) => `${name}={{ ${name} }}`);
    const script = `base=$1; shift; printf '%s\\n' "$@" > "$base.txt"`;
    const outcome = await runCli(program("tool", script), ["{{OutputBase}}", ...args], {
      settings: { prompt: "Names", maxChars: 99, language: "de" },
      facts: { attachmentIndex: 2, caption: "hi", sessionKey: "s", channel: "c", chatType: "group" },
    });
    const lines = textOf(outcome).split("\n");
    const values = Object.fromEntries(lines.map((line) => line.split("=")));
    const dir = values.MediaDir;

    expect(values).toEqual({
      ...{ MediaPath: `${dir}/audio.wav`, MediaDir: dir, MediaUrl: "s3://inbox/uploads/a", MediaType: "audio/wav" },
      ...{ AttachmentPath: values.MediaPath, AttachmentDir: dir, AttachmentUrl: values.MediaUrl },
      ...{ AttachmentContentType: "audio/wav", AttachmentIndex: "2" },
      ...{ OutputDir: `${dir}/output`, OutputBase: `${dir}/output/audio` },
      ...{ Prompt: "Names", MaxChars: "99", Language: "de" },
      ...{ Body: "hi", SessionKey: "s", Channel: "c", ChatType: "group" },
    });
  });

  test.for([
    ["$(id); `id` 'a b' $& {{MediaPath}}", "[$(id); `id` 'a b' $& {{MediaPath}}]"],
    ["--yolo", "[ --yolo]"],
    ["\0-x", "[ -x]"],
    ["~/.ssh", "[~/.ssh]"],
  ])("the caption %j stays one piece of text", async ([caption, text]) => {
    expect(await runCli(program("tool", echoArguments), ["{{Body}}"], { facts: { caption } })).toEqual({ text });
  });

  test("~ is the home folder, in the command and its arguments", async () => {
    const HOME = dirname(program("tool", echoArguments));
    const outcome = await runCli("~/tool", ["~/a", "--model=~/b", "a~/c"], { env: { HOME } });
    expect(outcome).toEqual({ text: `[${HOME}/a][--model=${HOME}/b][a~/c]` });
  });

  test("a relative command is found from where we were started", async () => {
    const command = relative(process.cwd(), program("gemini", "echo found"));
    expect(await runCli(command, media)).toEqual({ text: "found" });
  });
});

describe("the media", () => {
  const nameAndHead = `basename "$1"; head -c 12 "$1" | tr -dc 'A-Za-z'`;

  test.for([
    ["tool", "audio", "voice.ogg", /^audio\.ogg\nOggS/],
    ["tool", "audio", "voice.caf", /^audio\.wav\nRIFF/],
    ["sherpa-onnx-offline", "audio", "voice.ogg", /^audio\.wav\nRIFF/],
    ["gemini", "image", "photo.avif", /^image\.jpg\n.*JFIF/],
    ["gemini", "video", "video.mkv", /^video\.mp4\n.*ftyp/],
  ] as const)("reaches %s as %s from %s under a name that fits it", async ([name, kind, file, expected]) => {
    const outcome = await runCli(program(name, nameAndHead), media, { kind, path: await fixture(file) });
    expect(textOf(outcome)).toMatch(expected);
  });
});

describe("the answer of a program that we do not know", () => {
  const run = (argument: string, script: string) => runCli(program("tool", `echo Printed.; ${script}`), [argument]);

  test.for([
    ["{{OutputBase}}", 'echo Written. > "$1.txt"; echo log > "$1-log.txt"', "Written."],
    ["{{OutputBase}}", 'echo Written. > "$1.wav.txt"', "Written."],
    ["{{OutputDir}}", 'echo Written. > "$1/transcript.txt"; : > "$1/a.srt"', "Written."],
    ["{{OutputDir}}/out.txt", 'echo Written. > "$1"; echo log > "$1.log.txt"', "Written."],
    ["{{OutputDir}}", ":", "Printed."],
    ["{{OutputDir}}", ': > "$1/part.wav"', "Printed."],
    ["{{OutputDir}}", 'rmdir "$1"', "Printed."],
    ["{{OutputBase}}", ': > "$1.wav"', "Printed."],
    ["{{OutputBase}}.wav", ":", "Printed."],
  ] as const)("with %s and `%s` is %s", async ([argument, script, text]) => {
    expect(await run(argument, script)).toEqual({ text });
  });

  test.for([
    ["{{OutputBase}}", ":", "empty", "tool did not write audio.txt"],
    ["{{OutputBase}}", ': > "$1.srt"', "empty", "tool did not write audio.txt"],
    ["--out={{ OutputDir }}/out.txt", ":", "empty", "tool did not write out.txt"],
    ["{{OutputDir}}", ': > "$1/transcript.txt"', "empty", "blank"],
    ["{{OutputDir}}", 'echo a | tee "$1/a.txt" > "$1/b.txt"', "cliError", "such as a.txt and b.txt"],
  ] as const)("with %s and `%s` is not its banner", async ([argument, script, reason, words]) => {
    expect(await run(argument, script)).toMatchObject({ reason, message: expect.stringContaining(words) });
  });

  test("may quote Whisper's mark for silence, unless it is a transcript", async () => {
    const command = program("tool", "echo 'It logs [BLANK_AUDIO] twice.'");
    expect(await runCli(command, media, { kind: "image" })).toEqual({ text: "It logs [BLANK_AUDIO] twice." });
    expect(await runCli(command, media)).toEqual({ text: "It logs twice." });
  });

  test.for([" ", "[BLANK_AUDIO]"])("is empty if it prints only %j", async (text) => {
    expect(await runCli(program("tool", `echo '${text}'`), media)).toMatchObject({ reason: "empty" });
  });
});

describe("the environment", () => {
  const keys = { OPENAI_API_KEY: "planted-openai", GEMINI_API_KEY: "planted-gemini" };
  const env = { ...keys, AWS_SECRET_ACCESS_KEY: "planted-aws", MY_STT_TOKEN: "planted-stt", LANG: "de_DE.UTF-8" };

  test.for([
    ["whisper", []],
    ["gemini", ["planted-gemini"]],
    ["my-stt.sh", ["planted-stt"]],
  ] as const)("of %s has no keys but %j", async ([name, own]) => {
    const text = textOf(await runCli(program(name, "env"), media, { keys, env }));
    expect(text.match(/planted-\w+/g) ?? []).toEqual(own);
    expect(text).toContain("LANG=de_DE.UTF-8");
  });

  test("a program's own key is kept out of its error", async () => {
    const outcome = await runCli(program("gemini", 'echo "bad $GEMINI_API_KEY" >&2; exit 1'), media, { keys });
    expect(outcome).toMatchObject({ message: "gemini exited with code 1. It said: bad [redacted]" });
  });
});

describe("a program that lets us down", () => {
  test.for([
    [
      "echo partial; seq 999 >&2; echo no model >&2; exit 3",
      "cliError",
      /^tool exited with code 3\. .{1,410}no model$/,
    ],
    ["echo partial; kill -9 $$", "cliError", /^tool was killed by SIGKILL\.$/],
    ["ulimit -c 0; kill -ILL $$", "cliError", /^tool was killed by SIGILL\.$/],
    [`echo ' ' > "$1.txt"`, "empty", /blank/],
    [`echo '[BLANK_AUDIO]' > "$1.txt"`, "empty", /blank/],
    ['echo Loading...; : > "$1.txt"', "empty", /blank/],
    ['head -c 9000000 /dev/zero > "$1.txt"', "cliError", /not a file of at most 8388608 bytes/],
    ['mkfifo "$1.txt"', "cliError", /not a file of at most/],
  ] as const)("by `%s` is %s", async ([script, reason, message]) => {
    const outcome = await runCli(program("tool", script), ["{{OutputBase}}"]);
    expect(outcome).toMatchObject({ reason, message: expect.stringMatching(message) });
  });

  test("by not being there is reported with the remedy", async () => {
    expect(await runCli("no-such-program", media)).toMatchObject({
      reason: "cliError",
      message: "no-such-program could not be started (ENOENT). Install it, or give its full path.",
    });
  });

  test("by hanging is ended with its children", async () => {
    const pidFile = join(scratchFolder(), "pid");
    const command = program("tool", `trap '' TERM; sleep 300 & echo $! > ${pidFile}; wait`);

    expect(await runCli(command, media, { settings: { timeoutSeconds: 2 } })).toMatchObject({ reason: "timeout" });
    const state = `ps -o stat= -p ${Number(readFileSync(pidFile, "utf8"))} || true`;
    await expect.poll(() => execFileSync("sh", ["-c", state], { encoding: "utf8" })).toMatch(/^\s*(Z.*)?\s*$/);
  });

  test.for(["yes", "yes >&2"])("by flooding with `%s` is refused in bounded memory", async (script) => {
    const before = process.resourceUsage().maxRSS;
    const outcome = await runCli(program("tool", script), media, { settings: { timeoutSeconds: 20 } });

    expect(outcome).toMatchObject({ reason: "cliError", message: expect.stringContaining("more than 8388608 bytes") });
    expect((process.resourceUsage().maxRSS - before) / 1024).toBeLessThan(100);
  });
});
