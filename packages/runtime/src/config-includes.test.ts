import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { loadConfigFile } from "./config-file.ts";

/** Saves files by their paths from the config's folder, and loads `main`. */
function load(files, links = {}) {
  const folder = join(scratchFolder(), "config");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));
  return loadConfigFile(join(folder, "main"));
}

const including = ($include) => ({ $include });
const audio = (section) => ({ tools: { media: { audio: section } } });
const chain = (length) =>
  Object.fromEntries(
    Array.from({ length: length + 1 }, (_, n) => [n || "main", n < length ? including(`${n + 1}`) : {}]),
  );

test("files merge in order and then the keys beside them: lists join, and the later value wins", async () => {
  vi.stubEnv("SPOKEN", "de");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { config, warnings } = await load({
    main: { $include: ["parts/a", "b"], ...audio({ prompt: "main", models: [including("parts/entry")] }) },
    "parts/a": { retentionDays: 1, ...audio({ prompt: "a", models: including("list") }) },
    "parts/list": [{ provider: "openai" }, including("../parts/entry")],
    "parts/entry": '\ufeff// JSON5\r\n{ provider: "groq", }',
    b: { retentionDays: 2, ...audio({ language: `\${SPOKEN}` }) },
  });
  expect(warnings).toEqual([]);
  expect(config).toMatchObject({ retentionDays: 2, media: { audio: { prompt: "main", language: "de" } } });
  expect(config.media.audio.models.map(({ provider }) => provider)).toEqual(["openai", "groq", "groq"]);
});

test("ten files deep will do, and a link within the folder", async () => {
  expect((await load(chain(10))).warnings).toEqual([]);
  const { config } = await load({ main: including("link"), a: { retentionDays: 3 } }, { link: "a" });
  expect(config.retentionDays).toBe(3);
});

test.each([
  [
    { main: audio(including("gone")) },
    /tools.media.audio.\$include cannot be followed: .*gone cannot be read \(ENOENT/,
  ],
  [{ main: including("a"), a: "{ a: }" }, /config\/a is not valid JSON5: .* line 1/],
  [{ main: including("a"), a: audio({ promt: "" }) }, /audio.promt is not a setting/],
  [{ main: including("a"), a: including("./main") }, /\$include in .*a goes in a circle: .*main -> .*a -> .*main/],
  [{ main: including("../out"), "../out": {} }, /outside the config's folder/],
  [{ main: including("link"), "../out": {} }, /outside the config's folder/],
  [{ main: including("parts"), "parts/a": {} }, /parts is not a file/],
  [{ main: including(["a", 1]), a: {} }, /must be a path in quotes/],
  [{ main: including("a\0") }, /cannot be read/],
  [{ main: { $include: "a", retentionDays: 1 }, a: [] }, /must hold an object/],
  [chain(11), /over 10 files deep/],
  [{ main: including(Array(20).fill("a")), a: including(Array(20).fill("b")), b: {} }, /over 200 included files/],
  [{ main: including(["a", "a", "a"]), a: `{}${" ".repeat(900_000)}` }, /over 2 MiB/],
])("names the cause of refusal %#", (files, cause) => expect(load(files, { link: "../out" })).rejects.toThrow(cause));
