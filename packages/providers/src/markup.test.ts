import { expect, test } from "vitest";
import { askStandIn, sampleOf } from "../../../test/support/vendor-call.ts";
import { program, runCli } from "../../../test/support/vendor-programs.ts";
import { entryFor, readThrough } from "../../../test/support/vendor-reader.ts";
import { vendorReplies } from "../../../test/support/vendor-replies.ts";
import { startVendorServer } from "../../../test/support/vendor-server.ts";
import { withoutMarkup } from "./markup.ts";

const described = (text) => withoutMarkup({ text }, "image").text.trim();

test.for([
  "It has whiskers</think>A cat.",
  "It has whiskers.\n</think>\n\nA cat.",
  'It says "miaow"</think>A cat.',
  "It has whiskers. </think> A cat.",
  "</think>A cat.",
  "<think>\n\n</think>\n\nA cat.",
  "<think>Whiskers </think>A cat.",
  "<think>I must end with `</think>` soon.</think>A cat.",
  "<thinking>Whiskers.</thinking>A cat.",
  "<thought>Whiskers.</thought>A cat.",
  "[THINK]Whiskers.[/THINK]A cat.",
  "◁think▷Whiskers.◁/think▷A cat.",
  "<|channel>thought\nWhiskers.<channel|>A cat.",
  "<|channel|>analysis<|message|>Whiskers.<|end|><|start|>assistant<|channel|>final<|message|>A cat.<|return|>",
  "<think>Whiskers.</think><answer>A cat.</answer>",
  "<|begin_of_box|>A cat.<|end_of_box|>",
  "A <|begin_of_box|>cat<|end_of_box|>.",
  "A cat.<|im_end|>\n<|endoftext|>",
  "A cat.<end_of_turn>",
])("%j is the answer alone", (text) => {
  expect(described(text)).toBe("A cat.");
});

test.for([
  "A terminal shows the tag </think> in red.",
  "A terminal shows `</think>` in red.",
  'The slide reads "done</think>" in red.',
  "The slide reads <think>Hello</think> in red.",
  "The log reads:\n```\nHm.\n</think>\nHello\n```\nIt is red.",
  "<think> and </think> are written on a whiteboard.",
  "<|im_end|> is written on a whiteboard.",
  "The whiteboard says <|im_end|>",
  "A bug report about language English<asr_text>Hello.",
])("%j only speaks of a tag, and stays whole", (text) => {
  expect(described(text)).toBe(text);
});

test.for(["<think>Let me look.", "Let me look.</think>"])("%j is no answer", (text) => {
  expect(() => described(text)).toThrow("reasoning but no answer");
});

test.for([
  ["language English<asr_text>Hello", { text: "Hello", language: "en" }],
  ["language German<asr_text>Ja. language German<asr_text>Nein.", { text: "Ja. Nein.", language: "de" }],
  ["<|en|><|NEUTRAL|><|Speech|><|woitn|>hello there", { text: "hello there", language: "en" }],
  ["<|0.00|> Hello<|1.20|><|1.20|> there<|2.00|>", { text: "Hello there" }],
  ["The language English is hard.", { text: "The language English is hard." }],
  ["language None<asr_text>", { reason: "empty" }],
])("the transcript %j", async ([text, expected]) => {
  const json = { text, segments: [{ start: 0, end: 1, text }] };
  const { outcome } = await askStandIn("audio", { provider: "local", model: "qwen" }, { json });
  expect(outcome).toMatchObject(expected);
  expect(outcome.segments?.[0].text).toBe(expected.text);
});

test("a vendor's answer and a program's both lose their reasoning", async () => {
  await using vendor = await startVendorServer(() => vendorReplies.anthropic("Hm.</think>A cat."));
  const entry = entryFor("image", { provider: "anthropic", baseUrl: vendor.url });
  expect(await readThrough(entry, await sampleOf("image"))).toMatchObject({ text: "A cat." });
  const command = program("llama", "echo 'Hm.</think>A cat.'");
  expect(await runCli(command, ["{{MediaPath}}"], { kind: "image" })).toEqual({ text: "A cat." });
});

test("a document loses only a block of reasoning at its start", () => {
  const read = (text) => withoutMarkup({ text }, "document").text;
  const quoting = ["  Hm.\n</think>\nHello<|im_end|>", "<answer>42</answer>", "<think>\nA tag"];
  expect(quoting.map(read)).toEqual(quoting);
  expect(read("<think>Hm.</think># Title")).toBe("# Title");
});
