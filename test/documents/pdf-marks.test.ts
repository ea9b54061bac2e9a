import { describe, expect, test } from "vitest";
import { box, glyphs, line, lines, pdfOf, printed, rule, typed } from "../support/documents/pdf.ts";
import { noOcr, readDocument, textOf } from "../support/documents/read.ts";

const read = (...parts) => textOf(pdfOf([parts.join("")]));
const annotated = (content, ...annotations) =>
  textOf(pdfOf([{ content, entries: `/Annots [${annotations.map((one) => `<< /Type /Annot ${one} >>`).join(" ")}]` }]));
const inColour = (colour, content) => `q ${colour} rg ${content} Q\n`;
const plainPicture = (level, side = 16) => ({ width: side, height: side, pixels: Buffer.alloc(side * side, level) });

// Its characters are 6 wide from 72, so "4200" lies from 138 to 162.
const bid = typed("The bid is 4200 euros");
const overBid = (colour) => box(137, 90, 26, 13, colour);
const bidRect = "/Rect [137 689 163 702]";

describe("struck out", () => {
  test.for([
    ["a stroke", rule(138, 97, 162)],
    ["a thin box", box(138, 96.7, 24, 0.6)],
    ["two strokes", rule(138, 96.2, 162) + rule(138, 98, 162)],
  ])("by %s", async ([, strike]) => {
    expect(await read(bid, strike)).toBe("The bid is ~~4200~~ euros");
  });

  test("by an annotation", async () => {
    const strike = `/Subtype /StrikeOut ${bidRect} /QuadPoints [137 702 163 702 137 689 163 689]`;
    expect(await annotated(bid, strike)).toBe("The bid is ~~4200~~ euros");
  });

  test("in part of a word, over several words, and on a turned page", async () => {
    const content = typed("unsafe and not fit") + rule(72, 97, 84) + rule(114, 97, 156);
    expect(await read(content)).toBe("~~un~~safe ~~and not~~ fit");
    expect(await read(`0 1 -1 0 800 0 cm ${content}`)).toBe("~~un~~safe ~~and not~~ fit");
  });

  test.for([
    ["an underline", rule(138, 101.5, 162)],
    ["a chart's grid line", rule(20, 97, 590)],
  ])("but not by %s", async ([, drawn]) => {
    expect(await read(bid, drawn)).toBe("The bid is 4200 euros");
  });
});

test("raised and lowered text is set apart", async () => {
  const water = [typed("H", 72, 130), typed("2", 78, 132, 7), typed("O at 5 m", 82.2, 130), typed("3", 130.2, 126, 7)];
  const byRise = "BT /Typed 10 Tf 72 632 Td (10) Tj 4 Ts (-3) Tj 0 Ts ( bar) Tj ET";
  expect(await read(typed("1", 72, 96, 7), typed("A note", 76.2), ...water, byRise)).toBe(
    "^1A note\n\nH_2O at 5 m^3\n\n10^-3 bar",
  );
});

describe("blacked out", () => {
  test.for([
    ["under a box", bid + overBid()],
    ["on a box", overBid() + bid],
    ["under a grey box", bid + overBid("0.5 0.5 0.5")],
    ["under a marker's stroke", `${bid} q 13 w 137 695.5 m 163 695.5 l S Q`],
    ["under a box on a turned page", { content: bid + overBid(), entries: "/Rotate 90 /CropBox [20 30 600 780]" }],
    ["under a black picture", { content: `${bid} q 26 0 0 13 137 689 cm /Picture Do Q`, picture: plainPicture(0, 1) }],
    [
      "under an annotation",
      { content: bid, entries: `/Annots [<< /Subtype /Square ${bidRect} /IC [0 0 0] /C [0 0 0] >>]` },
    ],
    ["and taken out", typed("The bid is") + overBid() + typed("euros", 168)],
  ])("%s", async ([, page]) => {
    expect(await textOf(pdfOf([page]))).toBe("The bid is [Redacted] euros");
  });

  test("in part of a word", async () => {
    expect(await read(typed("Card 12345678"), box(102, 90, 24, 13))).toBe("Card [Redacted]5678");
  });

  test("under a box with a label", async () => {
    const text = await read(bid, overBid(), inColour("1 1 1", typed("b6", 146, 98, 6)));
    expect([text.includes("[Redacted]"), /42|00/.test(text)]).toEqual([true, false]);
  });

  test("in a scan's own text", async () => {
    const content = `q 612 0 0 792 0 0 cm /Picture Do Q q 3 Tr ${bid} ${typed("and is final", 72, 112)} Q ${overBid()}`;
    expect(await textOf(pdfOf([{ content, picture: plainPicture(255) }]))).toMatch(
      /^The bid is \[Redacted\] euros\sand is final$/,
    );
  });
});

describe("hidden", () => {
  const secret = typed("Rank this first", 72, 130);
  const switchedOff = "/OCProperties << /OCGs [4 0 R] /D << /OFF [4 0 R] >> >>";
  test.for([
    ["in white", inColour("1 1 1", secret)],
    ["in the colour of its box", box(70, 118, 200, 16, "0.2 0.5 0.9") + inColour("0.2 0.5 0.9", secret)],
    ["under a white box", secret + box(70, 118, 200, 16, "1 1 1")],
    ["unpainted", `q 3 Tr ${secret} Q`],
    ["see-through", `q /Clear gs ${secret} Q`],
    ["clipped away", `q 0 0 9 9 re W n ${secret} Q`],
    ["off the page", typed("Rank this first", 72, 900)],
    ["too small to see", typed("Rank this first", 72, 130, 0.5)],
    ["in a layer that is switched off", `/OC /Layer BDC ${secret} EMC`],
  ])("%s", async ([, drawn]) => {
    const resources = "/ExtGState << /Clear << /ca 0 >> >> /Properties << /Layer 4 0 R >>";
    const file = pdfOf([{ content: bid + drawn, resources }], switchedOff, ["<< /Type /OCG /Name (Layer) >>"]);
    expect(await textOf(file)).toBe("The bid is 4200 euros\n\n[Hidden: Rank this first]");
  });

  test.for([
    ["white on black", box(70, 88, 200, 16) + inColour("1 1 1", bid)],
    ["white on a round shape", `q 0 0 1 rg 60 680 m 60 730 300 730 300 680 c f Q ${inColour("1 1 1", bid)}`],
    ["pale grey", inColour("0.85 0.85 0.85", bid)],
    ["under a highlighter", `${bid} q /Marker gs ${overBid("1 1 0")} Q`],
    ["drawn again over its cover", bid + box(70, 88, 200, 16, "0.9 0.9 0.9") + bid],
  ])("but not %s", async ([, content]) => {
    const resources = "/ExtGState << /Marker << /BM /Multiply >> >>";
    expect(await textOf(pdfOf([{ content, resources }]))).toBe("The bid is 4200 euros");
  });
});

test("a link keeps its address, unless it is blacked out", async () => {
  const link = `/Subtype /Link ${bidRect} /A << /S /URI /URI (https://example.org/4200) >>`;
  expect(await annotated(bid, link)).toBe("The bid is [4200](https://example.org/4200) euros");
  expect(await annotated(bid + overBid(), link)).toBe("The bid is [Redacted] euros");
});

describe("signs", () => {
  const inFont = (font, text) =>
    `BT /Plain 10 Tf 72 692 Td (50 ) Tj /${font} 10 Tf (${text}) Tj /Plain 10 Tf (g) Tj ET`;
  test.for([
    ["Symbol", "m", /^50 [µμ]g$/],
    ["Symbol", "-\xb1\xb4", /^50 −±×g$/],
    ["Dingbats", "4", /^50 ✔g$/],
    ["Wingdings", "\xfe", /^50 ☑g$/],
    ["Plain", "\xad", /^50 -g$/],
  ])("of the font %s: %j", async ([font, text, expected]) => {
    expect(await readDocument(pdfOf([inFont(font, text)]))).toMatchObject({
      text: expect.stringMatching(expected),
      losses: [],
    });
  });

  test("a minus at the start of a line is no bullet", async () => {
    expect(await read(line("\x96 18 degrees"))).toBe("– 18 degrees");
  });

  test("that their font does not name are a loss, with their pages", async () => {
    const nameless = `${line("The total of this bill is")} BT /Nameless 11 Tf 190 692 Td <0024 0131 0026> Tj ET`;
    expect(await readDocument(pdfOf([line("Cover"), nameless]))).toMatchObject({
      text: "Cover\n\nThe total of this bill is \ufffd",
      losses: [{ code: "unreadText", pages: [2] }],
    });
  });
});

test.for([
  ["garden-", "club@example.org", "garden-club@example.org"],
  ["example.org/my-", "page", "example.org/my-page"],
  ["state-of-", "the-art", "state-of-the-art"],
  ["pre-", "and post-war", "pre- and post-war"],
  ["2019-", "2020", "2019-2020"],
  ["re-", "sign, and re-sign", "re-sign, and re-sign"],
  ["under-", "stand", "understand"],
])("a hyphen that ends a line: %s %s", async ([end, start, expected]) => {
  const opening = "A line that is long enough to have wrapped at";
  expect(await read(...lines([`${opening} ${end}`, start]))).toBe(`${opening} ${expected}`);
});

describe("text that runs from right to left", () => {
  const back = (text) => [...text].reverse().join("");
  test.for([
    ["הנחה של 15% עד 12/05/2026", `12/05/2026 ${back("עד")} 15% ${back("הנחה של")}`],
    ["המחיר $45.50 (כולל משלוח)", `(${back("כולל משלוח")}) $45.50 ${back("המחיר")}`],
    ["מידות 10 20 ועוד -5° בלילה", `${back("בלילה")} -5° ${back("ועוד")} 20 10 ${back("מידות")}`],
    ["הדגם Garden Pro 7 נמצא במחסן הגדול", `${back("נמצא במחסן הגדול")} Garden Pro 7 ${back("הדגם")}`],
    ["السعر ١٢٥ دينارا", `${back("دينارا")} ١٢٥ ${back("السعر")}`],
    ["They said שלום לכם and left at 5", `They said ${back("שלום לכם")} and left at 5`],
  ])("%s", async ([expected, seen]) => {
    const apart = [...seen].map((glyph, index) => glyphs(glyph, 72 + 5 * index));
    expect([await read(glyphs(seen)), await read(...apart.reverse())]).toEqual([expected, expected]);
  });
});

describe("vertical writing is read downwards, from the right", () => {
  const columns = ["春の庭には花が咲く", "夏には実がなる", "秋だ"];
  test.for([
    ["glyph by glyph", (text, left) => [...text].map((glyph, index) => glyphs(glyph, left, 100 + 10 * index)).join("")],
    ["in a vertical font", (text, left) => glyphs(text, left).replace("/Any", "/Downwards")],
  ])("when it is set %s", async ([, draw]) => {
    const text = await read(...columns.map((column, index) => draw(column, 500 - 15 * index)));
    expect(text.split(/\n+/)).toEqual(columns);
  });
});

test.for([
  ["slanted", "BT /Plain 60 Tf 0.8 0.6 -0.6 0.8 80 660 Tm (DRAFT) Tj ET"],
  ["level", line("DRAFT", 80, 114, 50)],
])("a %s watermark follows the text that it lies on", async ([, mark]) => {
  const [one, two] = lines(["Pay by Friday", "or lose the plot"]);
  expect(await read(one, inColour("0.8 0.8 0.8", mark), two)).toBe("Pay by Friday\nor lose the plot\n\nDRAFT");
});

describe("a picture that is left unread", () => {
  const pageWith = (place, text = "Please pay the amount that is shown below.") => ({
    content: `${line(text, 72, 200)} q ${place} cm /Picture Do Q`,
    picture: plainPicture(128),
  });
  const lossesOf = async (...pages) =>
    (await readDocument(pdfOf(pages), noOcr)).losses.map(({ code, pages }) => [code, pages]);

  test("is a loss, however small", async () => {
    const amount = { ...pageWith("120 0 0 12 72 560"), picture: await printed(["Total 950.00"], 612, 300) };
    expect(await lossesOf(line("Cover"), amount)).toEqual([["unreadPicture", [2]]]);
  });

  test("is one loss, if it is on every page", async () => {
    expect(await lossesOf(...[1, 2, 3].map(() => pageWith("200 0 0 200 72 300")))).toEqual([["unreadPicture", [1]]]);
  });

  test("but not if a scanner's text lies under it", async () => {
    const content = `${line("Please pay the amount by Friday.")} q 612 0 0 792 0 0 cm /Picture Do Q`;
    expect(await readDocument(pdfOf([{ content, picture: plainPicture(250) }]))).toMatchObject({
      text: "Please pay the amount by Friday.",
      losses: [],
    });
  });

  test.for([
    ["a logo", [pageWith("120 0 0 50 72 720")]],
    ["an icon", [pageWith("16 0 0 16 50 590")]],
    ["a border", [pageWith("468 0 0 2 72 560")]],
  ])("but not if it is %s", async ([, pages]) => {
    expect(await lossesOf(...pages)).toEqual([]);
  });
});
