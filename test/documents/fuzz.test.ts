import { deflateSync } from "node:zlib";
import { Failure } from "@mediabus/core/failure";
import { parse, write } from "cfb";
import * as fc from "fast-check";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { zipOf } from "../support/documents/office.ts";
import { parseHere } from "../support/documents/parse.ts";
import { line, lines, pdfOf } from "../support/documents/pdf.ts";
import { fixture, noOcr, readDocument } from "../support/documents/read.ts";
import { samples } from "../support/documents/samples.ts";

const oddValues = [
  "",
  "0",
  "-1",
  "1e308",
  "NaN",
  "4294967296",
  "99999",
  "0.5",
  "constructor",
  "__proto__",
  "../..",
  "%",
];

/** Each takes a file's text and two numbers from 0 to 1. Most keep its syntax, so that they reach past the tokenizer. */
const changes = {
  cut: (text, at) => text.slice(0, at * text.length),
  byte: (text, at, other) =>
    text.slice(0, at * text.length) + String.fromCharCode(other * 256) + text.slice(at * text.length + 1),
  copy: (text, at, other) => text.slice(0, at * text.length) + text.slice(other * text.length),
  value: (text, at, other) =>
    replaceOne(text, /(?<==")[^"]*|(?<![\w#])\d+|(?<=\\[a-z]+)\d+/g, at, () => pick(oddValues, other)),
  drop: (text, at) =>
    replaceOne(text, /<([\w:]+)[^<>]*(?:\/>|>[^<]*<\/\1>)| [\w:-]+="[^"]*"|\\[a-z]+\d* ?|\/\w+/g, at, () => ""),
  swap: (text, at, other) => replaceOne(text, /<[^<>]*\/>|\\[a-z]+\d* ?|\/\w+/g, at, (all) => pick(all, other)[0]),
};

const pick = (items, at) => items[Math.floor(at * items.length)];

function replaceOne(text, pattern, at, replacement) {
  const all = [...text.matchAll(pattern)];
  const found = pick(all, at);
  return found ? text.slice(0, found.index) + replacement(all) + text.slice(found.index + found[0].length) : text;
}

const share = fc.noBias(fc.nat(9999)).map((number) => number / 10_000);
const steps = fc.array(
  fc.tuple(fc.constantFrom("value", "value", "drop", "swap", ...Object.keys(changes)), share, share),
  { minLength: 1, maxLength: 6 },
);
const changed = (bytes, all) =>
  Buffer.from(
    all.reduce((text, [name, ...at]) => changes[name](text, ...at), Buffer.from(bytes).toString("latin1")),
    "latin1",
  );

/** Mostly one of a zip's parts, since a change to the zip itself stops at its checksum. */
function damage(file, all, where) {
  if (typeof file === "string" || where < 0.1) return changed(file, all);
  const parts = unzipSync(file);
  const bySize = Object.keys(parts).flatMap((name) => Array(Math.ceil(parts[name].length / 300)).fill(name));
  const name = pick(bySize, (where - 0.1) / 0.9);
  return zipOf({ ...parts, [name]: changed(parts[name], all) }, 0);
}

const settings = { seed: Number(process.env.FUZZ_SEED ?? 25), interruptAfterTimeLimit: 40_000 };
const scale = Number(process.env.FUZZ_SCALE ?? 1);

async function expectGoodEnd(file, extension) {
  const outcome = await parseHere(file, extension, 5000).catch((error) =>
    error instanceof Failure ? error : Promise.reject(error),
  );
  if (outcome instanceof Failure) expect(outcome.reason).toMatch(/^(unreadable|tooLarge|encrypted|unsupported)$/);
  else expect(outcome.text.length).toBeLessThan(5010);
}

test.for(samples)("a damaged %s gives a text or a refusal", async ([, extension, file]) => {
  const check = (all, where) => expectGoodEnd(damage(file, all, where), extension);
  await fc.assert(fc.asyncProperty(steps, share, check), { ...settings, numRuns: 60 * scale });
});

/** In one of its streams, or in the container itself. */
function damageBinary(file, all, where) {
  const container = parse(Buffer.from(file));
  const streams = container.FileIndex.filter(({ name, size }) => size > 200 && !/Summary|Root/.test(name));
  const stream = where < 0.2 ? undefined : pick(streams, (where - 0.2) / 0.8);
  const bytes = Buffer.from(stream?.content ?? file);
  const filled = [...bytes.keys()].filter((at) => bytes[at] !== 0 && bytes[at] !== 0x78);
  for (const [at, value] of all)
    bytes[pick(filled, at) + (value < 0.5 ? 1 : 0)] = pick([0, 1, 0x7f, 0x80, 0xff, 9], (2 * value) % 1);
  if (!stream) return all.length === 1 ? bytes.subarray(0, all[0][0] * bytes.length) : bytes;
  stream.content = bytes;
  return write(container, { type: "buffer" });
}

const spots = fc.array(fc.tuple(share, share), { minLength: 1, maxLength: 12 });

test.for(["rules.doc", "accounts.xls", "fair.ppt"])("so does a damaged %s", async (name) => {
  const check = (all, where) => expectGoodEnd(damageBinary(fixture(name), all, where), name.slice(-3));
  await fc.assert(fc.asyncProperty(spots, share, check), { ...settings, numRuns: 100 * scale });
});

test("so does a damaged PDF", async () => {
  const rules = "72 600 200 40 re S 172 600 m 172 640 l S 72 620 m 272 620 l S 0 g 72 500 90 14 re f\n";
  const content = [
    line("Report", 72, 70, 22),
    ...lines(["1. Ask", "2. Wait"]),
    rules,
    line("Tea", 80, 166),
    line("3.50", 180, 166),
    line("Bid", 75, 288),
  ].join("");
  const entries = "/Rotate 0 /Annots [<< /Subtype /Widget /FT /Tx /T (name) /V (Alice) /Rect [0 0 9 9] >>]";
  const endsWell = async (all, where) => {
    const page = { content: deflateSync(where < 0.8 ? changed(content, all) : content), entries };
    const file = where < 0.8 ? pdfOf([page]) : Buffer.concat([Buffer.from("%PDF-1.7\n"), changed(pdfOf([page]), all)]);
    const outcome = await readDocument(file, noOcr).catch((error) =>
      error instanceof Failure ? error : Promise.reject(error),
    );
    // A parser that throws is refused in its turn, and that is no clear refusal.
    expect(JSON.stringify([outcome.message, outcome.warnings])).not.toMatch(/parser|takes more than/);
  };
  await fc.assert(fc.asyncProperty(steps, share, endsWell), { ...settings, numRuns: 40 * scale });
});
