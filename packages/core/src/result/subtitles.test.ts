import { expect, test } from "vitest";
import { toSrt, toWebVtt } from "./subtitles.ts";

const segments = [
  { start: 0, end: 59.9996, text: " Hello\n\nthere " },
  { start: 60, end: 61, text: " " },
  { start: 3723.004, end: 3725.5, text: "Bye" },
];

test("SRT numbers its cues and leaves out blank ones", () => {
  expect(toSrt(segments)).toBe(
    "1\n00:00:00,000 --> 00:01:00,000\nHello there\n\n2\n01:02:03,004 --> 01:02:05,500\nBye\n\n",
  );
});

test("WebVTT has its header and decimal points", () => {
  expect(toWebVtt(segments)).toBe(
    "WEBVTT\n\n00:00:00.000 --> 00:01:00.000\nHello there\n\n01:02:03.004 --> 01:02:05.500\nBye\n",
  );
});

test("speech never becomes markup or a timing", () => {
  const spoken = [{ start: 0, end: 1, text: "<b>a & {\\an8}b --> c" }];
  expect(toWebVtt(spoken)).toContain("\n&lt;b&gt;a &amp; {\\an8}b --&gt; c\n");
  const line = toSrt(spoken).split("\n")[2];
  expect(line).not.toMatch(/<b>|\{\\|-->/);
  expect(line.replaceAll("\u2060", "")).toBe(spoken[0].text);
});

test("cues break by their words' times: at two full lines, at a pause and after seven seconds", () => {
  const cuesOf = (text, timeOf) => {
    const words = text
      .split(" ")
      .map((word, at) => ({ text: word.replace(/\W/g, ""), start: timeOf(at), end: timeOf(at) + 0.2 }));
    return toSrt([{ start: 0, end: 99, text, words }])
      .trim()
      .split("\n\n")
      .map((cue) => cue.split("\n").slice(1));
  };
  const line = "abcde ".repeat(7).trim();
  expect(cuesOf(`${line} ${line} "end."`, (at) => at / 4)).toEqual([
    ["00:00:00,000 --> 00:00:03,450", line, line],
    ["00:00:03,500 --> 00:00:03,700", '"end."'],
  ]);
  expect(cuesOf("One, two.", (at) => at * 2).map(([, text]) => text)).toEqual(["One,", "two."]);
  expect(cuesOf("a b c d e f g h i", (at) => at).map(([, text]) => text)).toEqual(["a b c d e f g", "h i"]);
});
