import { understandFiles } from "@mediabus/runtime/in-process/understand";
import { expect, test } from "vitest";
import { parseConfig } from "../support/config.ts";
import { fixture, mediaTools } from "../support/fixtures.ts";
import { program } from "../support/vendor-programs.ts";

test.for([1, 2000])("one process reads the same file once, with a transcript of %i words", async (length) => {
  const text = Array(length).fill("word").join(" ");
  const models = [{ command: program("tool", `echo ${text}`), args: ["{{MediaPath}}"] }];
  const { config } = parseConfig(JSON.stringify({ tools: { media: { audio: { models, localFallback: false } } } }));
  const message = { paths: [await fixture("voice.caf")], config, tools: mediaTools, env: {}, warn() {} };

  await understandFiles(message);
  expect((await understandFiles(message)).attachments[0]).toMatchObject({ text, cached: true });
});
