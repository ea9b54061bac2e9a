import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { loadConfigFile } from "./config-file.ts";

function save(content, name = "my.json5", folder = scratchFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const withPrompt = '{\r\n  tools: { media: { audio: { prompt: "Grüße" } } },\r\n}\r\n';

test("finds the file in the working folder, and needs none", async () => {
  const [folder, before] = [scratchFolder(), process.cwd()];
  process.chdir(folder);
  onTestFinished(() => process.chdir(before));
  expect(await loadConfigFile()).toEqual({ config: expect.objectContaining({ retentionDays: 30 }), warnings: [] });
  const path = save("{ retentionDays: 7 }", "mediabus.config.json5", folder);
  expect(await loadConfigFile()).toMatchObject({ path, config: { retentionDays: 7 } });
});

test.each(["utf8", "utf16le"])("reads a file as Windows saves it in %s", async (encoding) => {
  const { config } = await loadConfigFile(save(Buffer.from(`\ufeff${withPrompt}`, encoding)));
  expect(config.media.audio.prompt).toBe("Grüße");
});

test("inlines a workflow from beside the config", async () => {
  const folder = scratchFolder();
  const workflow = { 3: { class_type: "Text", inputs: { text: "" } } };
  const text =
    '{ plugins: { entries: { comfy: { config: { music: { workflowPath: "w.json", promptNodeId: "3" } } } } } }';
  const path = save(text, "my.json5", folder);
  await expect(loadConfigFile(path)).rejects.toThrow("w.json cannot be read (ENOENT)");
  save(JSON.stringify(workflow), "w.json", folder);
  expect((await loadConfigFile(path)).config.music.plugins.comfy.workflow).toEqual(workflow);
});

test.each([
  [Buffer.from(withPrompt, "latin1"), "Save it as UTF-8"],
  [" ".repeat(1024 * 1024 + 1), "over 1 MiB"],
  ["{ retentionDays: 0 }", "my.json5 cannot be used:\n  retentionDays must be at least 1."],
])("names the cause of refusal %#", (content, words) => expect(loadConfigFile(save(content))).rejects.toThrow(words));

test("a named file must exist", () => expect(loadConfigFile(join(scratchFolder(), "no"))).rejects.toThrow("ENOENT"));

test("warns of a model that has ended", async () => {
  const { warnings } = await loadConfigFile(
    save('{ agents: { defaults: { imageModel: "google/gemini-3-pro-preview" } } }'),
  );
  expect(warnings).toEqual([expect.stringContaining("ended on 2026-03-09")]);
});

test("a deployment gets the names of a header's secrets and never their values, and hears of one that SST lacks", () => {
  const headers = { a: `\${GIVEN}`, b: `\${LACKING}` };
  const path = save(JSON.stringify({ models: { providers: { google: { headers } } } }));
  const env = { GIVEN: "planted", LACKING: "planted", SST_SECRET_GIVEN: "planted" };
  const printed = execFileSync(process.execPath, [join(import.meta.dirname, "print-deployment.ts"), path], { env });
  const { keyNames, warnings } = JSON.parse(printed.toString());
  expect(printed.toString()).not.toContain("planted");
  expect(keyNames).toMatchObject({
    image: expect.arrayContaining(["GIVEN"]),
    music: expect.arrayContaining(["GIVEN"]),
  });
  expect(warnings).toEqual([expect.stringContaining("sst secret set LACKING")]);
});
