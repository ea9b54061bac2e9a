import { PassThrough } from "node:stream";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { bold, neutralise, outcome, render, table } from "./view.ts";

const pipe = new PassThrough();
const anyText = fc.string({
  unit: fc.oneof(fc.string({ unit: "binary", maxLength: 1 }), fc.nat(0x9f).map(String.fromCharCode)),
});

test("text that a terminal would obey is shown instead", () => {
  expect(render(["a\x1b[2Jb\rc\x9bd", bold("\x07")], pipe)).toBe("a\\u001b[2Jb\\u000dc\\u009bd\n\\u0007\n");
});

test("line breaks, tabs, emoji and joiners stay as they are", () => {
  expect(neutralise("می\u200cخواهم\t👩\u200d🎤\r\n你好")).toBe("می\u200cخواهم\t👩\u200d🎤\n你好");
});

test("neutralised JSON holds no control character and has the same value", async () => {
  const property = fc.property(anyText, (text) => {
    const json = neutralise(JSON.stringify(text));
    expect(json).not.toMatch(/\p{Cc}/u);
    expect(JSON.parse(json)).toBe(text);
  });
  await fc.assert(property, { seed: 1 });
});

test("a table keeps each row on one line, in columns", () => {
  const rows = [
    [outcome("ok"), "one\ntwo", "x"],
    [outcome("skipped"), "a last cell widens no column"],
    ["-", "\x1b", "y"],
  ];
  expect(render(table(rows), pipe).split("\n")).toEqual([
    "ok       one two  x",
    "skipped  a last cell widens no column",
    "-        \\u001b   y",
    "",
  ]);
});
