import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { expect, test } from "vitest";
import { cliPath, runCli } from "../support/cli.ts";
import { attached, mailOf, rawZip, understandOne } from "../support/containers.ts";
import { zipOf } from "../support/documents/office.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const mebibyte = 1024 * 1024;
const notes = (count) => Array.from({ length: count }, (_, index) => [`${index}.txt`, `Note number ${index}.`]);
const nested = (levels) =>
  levels === 0 ? "The innermost." : zipOf({ [`level ${levels}`]: nested(levels - 1), "a.txt": "Some words." });

/** 8 MiB of zeros, which is too little to count as a bomb. */
const zeros = Buffer.alloc(8 * mebibyte);
const asZeros = { packed: deflateRawSync(zeros), size: zeros.length, crc: crc32(zeros) };
const manyZeros = (count, claims = {}) => rawZip(notes(count).map(([name]) => [name, "", { ...asZeros, ...claims }]));

/** The command, with 128 MiB of heap and 20 s of CPU for each process, and no file of over 16 MiB. */
async function underCap(content) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "sent"), content);
  const command = [
    "/bin/bash",
    "-c",
    'ulimit -t 20 -f 16384; exec "$@"',
    "-",
    process.execPath,
    "--max-old-space-size=128",
    cliPath,
  ];
  return JSON.parse((await runCli(["understand", "sent", "--json"], { cwd, command })).stdout).attachments[0];
}

test.for([
  ["201 files", () => rawZip(notes(201)), /more than 200 files/],
  ["60,000 files", () => rawZip(notes(60_000).map((note) => [...note, { method: 0 }])), /more than 50000/],
  ["1.6 GiB in 200 files", () => manyZeros(200), /more than 256 MiB/],
  ["a file of 4 GiB in 8 kB", () => manyZeros(1, { size: 2 ** 32 - 2 }), /200 times its size/],
])("%s are refused, under a cap on memory and time", async ([_, make, message]) => {
  expect(await underCap(make())).toMatchObject({
    outcome: "failed",
    reason: "tooLarge",
    message: expect.stringMatching(message),
  });
});

test("a file is unpacked no further than the size that it claims", async () => {
  expect(await underCap(manyZeros(20, { size: 10 }))).toMatchObject({ reason: "unreadable" });
});

test("the limits hold for all levels together", async () => {
  const [inner, heavy] = [rawZip(notes(150)), manyZeros(33)];
  const { files, text, warnings } = await underCap(zipOf({ "a.zip": inner, "b.zip": inner, "c.zip": heavy }));
  expect(files).toHaveLength(153);
  expect(files.filter(({ reason }) => reason)).toMatchObject([
    { filename: "b.zip", reason: "tooLarge" },
    { filename: "c.zip" },
  ]);
  expect(text).toContain("# File: a.zip/149.txt\n\nNote number 149.");
  expect(warnings.join()).toMatch(/b\.zip.*more than 200 files/);
});

test("three levels are read, and a fourth is named", async () => {
  expect(await understandOne(nested(3))).toMatchObject({ text: expect.stringContaining("The innermost.") });
  const { text, warnings } = await understandOne(nested(4));
  expect(text).not.toContain("The innermost.");
  expect(warnings).toEqual([expect.stringMatching(/^level 4\/level 3\/level 2: .*more than 3 levels/)]);
});

test("a mail with too many files keeps its own text", async () => {
  const { text, warnings } = await understandOne(
    mailOf(
      "Subject: Many",
      notes(201).map((note) => attached(...note)),
    ),
  );
  expect([text, warnings]).toEqual([
    "Subject: Many",
    [expect.stringMatching(/files inside it went unread.*200 files/)],
  ]);
});

test("a file of several blocks arrives whole", async () => {
  const filler = randomBytes(3 * mebibyte);
  const { text } = await understandOne(zipOf({ "a.zip": zipOf({ filler, "b.txt": "Behind the filler." }, 0) }, 1));
  expect(text).toContain("Behind the filler.");
});
