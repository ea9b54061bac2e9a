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
