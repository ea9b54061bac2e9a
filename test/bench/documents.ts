// Documents through a warm `serve`, beside other readers that are called in this process.
import { mkdtempDisposableSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { docxParts, paragraph, xlsxParts, zipOf } from "../support/documents/office.ts";
import { lines, pdfOf, printed, repeated } from "../support/documents/pdf.ts";
import { pdfPicture, wordPicture } from "../support/documents/pictured.ts";
import { greyPng } from "../support/pictures.ts";
import { hasShared, sharedPath } from "../support/shared.ts";
import { anydoc, liteparse, pdfPeers } from "./documents/peers.ts";
import { documentServe } from "./documents/served.ts";
import { median, printTable, sum, timed } from "./report.ts";

const longPdf = sharedPath("media/documents/GeoTopo-komprimiert.pdf");
const pagesWithoutPictures = "1-23,26-30,32-75,77-117";
/** Model-labelled: the only tables in `media/documents` are one of countries, and three pages that list symbols. */
const trueTable = /Vienna|Strecke mit|Gruppe|Simplex|Fixpunkte|Verklebung|Norm\b/;

await using running = new AsyncDisposableStack();
const server = await documentServe(running);
const ours = (path: string) => server.read(readFileSync(path));
const pdfsIn = (folder: string) =>
  readdirSync(sharedPath("media", folder))
    .filter((name) => name.endsWith(".pdf") && !name.includes("password"))
    .sort()
    .map((name) => sharedPath("media", folder, name));
const ratio = (one: number, other: number) => `${(one / other).toFixed(2)}x`;

const ending = (content: Buffer, wanted: string) => async () => {
  const { outcome, reason } = await server.read(content);
  if (outcome !== wanted && reason !== wanted) throw new Error(`${outcome} ${reason}, where ${wanted} was expected.`);
};

/** The median of each way's milliseconds, taken by turns. */
async function byTurns(rounds: number, ...ways: (() => unknown)[]) {
  const times = ways.map((): number[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, way] of ways.entries()) times[index].push(await timed(way));
  return times.map(median);
}

async function tables(paths: string[], readings: Map<string, { text: string }>) {
  const { tableF1 } = await import(sharedPath("score/tables.mjs"));
  const mediabus = async (path) => (readings.get(path) ?? (await ours(path))).text;
  const rows = [];
  for (const [name, read] of Object.entries({ mediabus, ...pdfPeers })) {
    const scores = await Array.fromAsync(paths, async (path) =>
      tableF1(readFileSync(path.replace(".pdf", "-str.xml"), "utf8"), await read(path)),
    );
    // Every third file by name was kept out of the tuning.
    const [tuned, heldOut] = [false, true].map((isHeld) => scores.filter((_, index) => (index % 3 === 2) === isHeld));
    const found = (await Array.fromAsync(pdfsIn("documents"), read)).join("\n\n").match(/(?:^\|.*\n?){2,}/gm) ?? [];
    const means = [scores, tuned, heldOut].map((some) => (sum(some) / some.length).toFixed(3));
    rows.push([name, ...means, found.filter((table) => !trueTable.test(table)).length]);
  }
  printTable(["Reader", `Table F1, all ${paths.length}`, "Tuned on", "Held out", "False tables"], rows);
}

async function pdfSpeed(paths: string[], readings: Map<string, { pages: { source: string }[] }>) {
  const row = async (name: string, some: string[], rounds: number) => {
    const times = await Array.fromAsync(some, (path) =>
      byTurns(
        rounds,
        () => ours(path),
        () => liteparse(path),
      ),
    );
    const [own, theirs] = [0, 1].map((side) => sum(times.map((pair) => pair[side])));
    return [name, own.toFixed(0), theirs.toFixed(0), ratio(own, theirs)];
  };
  const scanned = paths.filter((path) => readings.get(path).pages.some(({ source }) => source === "ocr"));
  using folder = mkdtempDisposableSync(join(tmpdir(), "mediabus-bench-"));
  const textAlone = join(folder.path, "text.pdf");
  writeFileSync(textAlone, await repeated(readFileSync(longPdf), 1, pagesWithoutPictures));
  const short = paths.filter((path) => !scanned.includes(path));
  printTable(
    ["PDFs", "`serve` (ms)", "liteparse (ms)", "To liteparse's"],
    [
      await row(`${short.length} short ones`, short, 5),
      await row(`${scanned.length} more, in which only we read pictures by OCR`, scanned, 1),
      await row("The one of 117 pages, in which we read ten", [longPdf], 7),
      await row("Its 113 pages that have none", [textAlone], 7),
    ],
  );
}

function workbook(sheetCount: number, rowCount: number) {
  const rows = Array.from(
    { length: rowCount },
    (_, row) => `<row>${[3, 7, 11, 13].map((step) => `<c><v>${row * step}</v></c>`).join("")}</row>`,
  );
  return zipOf(
    xlsxParts(
      Object.fromEntries(Array.from({ length: sheetCount }, (_, sheet) => [`name="S${sheet}"`, rows.join("")])),
    ),
  );
}

async function officeSpeed() {
  const noise = Buffer.from(Array.from({ length: 2000 }, (_, index) => (index * 7) % 32));
  const rows = [];
  for (const name of ["docx-strikethrough.docx", "xlsx-merged-value.xlsx", "pptx-shape-order.pptx"]) {
    const path = sharedPath("media/field", name);
    const ways = [ending(readFileSync(path), "ok"), ending(noise, "unsupported"), () => anydoc(path)];
    const [own, refused, theirs] = await byTurns(60, ...ways);
    rows.push([
      name.slice(0, 4).toUpperCase(),
      own.toFixed(1),
      refused.toFixed(1),
      ratio(own, refused),
      theirs.toFixed(1),
    ]);
  }
  printTable(["A small", "`serve` (ms)", "A refused message (ms)", "To that", "anydoc in process (ms)"], rows);
}

/** The same hundred pages, with a logo at the head of each and without. */
async function logoCost() {
  const picture = await printed(["Garden club"], 280, 90);
  const pages = Array.from({ length: 100 }, (_, page) =>
    Array.from({ length: 30 }, (_, row) => `Bed ${30 * page + row} is to be dug over before the first frost.`),
  );
  const pdf = (logo = "") =>
    pdfOf(
      pages.map((page) => ({ content: logo + lines(page, 72, 150).join(""), picture: logo ? picture : undefined })),
    );
  const docx = (logo = "") =>
    zipOf(
      docxParts(pages.map((page) => logo + page.map((words) => paragraph(words)).join("")).join(""), {
        image: greyPng(picture),
      }),
    );
  const pairs = {
    PDF: [pdf(pdfPicture(picture, { inches: 1.5 }, 40)), pdf()],
    DOCX: [docx(wordPicture(picture, { inches: 1.5 })), docx()],
  };
  const rows = await Array.fromAsync(Object.entries(pairs), async ([name, pair]) => {
    const [logos, plain] = await byTurns(21, ...pair.map((content) => ending(content, "ok")));
    return [name, logos.toFixed(0), plain.toFixed(0), ratio(logos, plain)];
  });
  printTable(["100 pages", "With a logo on each (ms)", "Without (ms)", "To that"], rows);
}

/** Each size gets a new server, for a peak of its own. */
async function growth(name: string, ...contents: Buffer[]) {
  const [once, tenfold] = await Array.fromAsync(contents, async (content) => {
    await using own = new AsyncDisposableStack();
    const fresh = await documentServe(own);
    await fresh.read(contents[0]);
    const ms = await timed(async () => {
      const { outcome, losses = [] } = await fresh.read(content);
      if (outcome !== "ok" || losses.some(({ code }) => ["cut", "unreadPages"].includes(code)))
        throw new Error(`${name} was not read to its end.`);
    });
    return { ms, mebibytes: fresh.peakMebibytes() };
  });
  return [
    name,
    ...["ms", "mebibytes"].flatMap((field) => [
      `${once[field].toFixed(0)}, ${tenfold[field].toFixed(0)}`,
      ratio(tenfold[field], once[field]),
    ]),
  ];
}

const grown = [];
if (hasShared) {
  const paths = pdfsIn("tables");
  const readings = new Map(await Array.fromAsync(paths, async (path) => [path, await ours(path)] as const));
  await tables(paths, readings);
  await pdfSpeed(paths, readings);
  await officeSpeed();
  const copies = await Array.fromAsync([1, 10], (times) =>
    repeated(readFileSync(longPdf), times, pagesWithoutPictures),
  );
  grown.push(await growth("Those 113 pages", ...copies));
} else console.log("The rows on real files are skipped: those are in ../shared.\n");
await logoCost();
grown.push(await growth("A workbook of 10 sheets", workbook(10, 500), workbook(100, 500)));
printTable(["Once, and ten times as much", "Time (ms)", "Grows by", "Memory (MiB)", "Grows by"], grown);
