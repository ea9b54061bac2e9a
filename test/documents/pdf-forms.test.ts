import { describe, expect, test } from "vitest";
import { line, lines, pdfOf } from "../support/documents/pdf.ts";
import { readDocument } from "../support/documents/read.ts";

const at = (left, top, width = 12, height = 12) => `/Rect [${left} ${792 - top - height} ${left + width} ${792 - top}]`;
const fileOf = (content, annotations = []) =>
  pdfOf(
    [{ content, entries: `/Annots [${annotations.map((one) => `<< /Type /Annot ${one} >>`).join(" ")}]` }],
    "/AcroForm << /Fields [] >>",
  );
const read = (content, annotations) => readDocument(fileOf(content, annotations));
/** Each line's words, whether they came out as a table, a list or prose. */
const wordsOf = async (content, annotations) =>
  (await read(content, annotations)).text
    .replace(/^- |\| ---.*|\|/gm, " ")
    .replace(/\s+/g, " ")
    .trim();

describe("a field stands beside its printed label", () => {
  const button = (name, state, place, flags = 0) =>
    `/Subtype /Widget /FT /Btn /Ff ${flags} /T (${name}) ${place} /V /${state} /AS /${state} /AP << /N << /0 null >> >>`;

  test("a text, by no name of the form's own", async () => {
    const labels = ["Income", "Debts", "Savings"].map((label, row) => line(label, 72, 100 + 25 * row)).join("");
    const field = `/Subtype /Widget /FT /Tx /T (Text12) /V (42000) ${at(200, 111, 120, 20)}`;
    expect(await wordsOf(labels, [field])).toBe("Income Debts 42000 Savings");
  });

  test("a text under its label, with all its lines", async () => {
    const field = `/Subtype /Widget /FT /Tx /T (f1) /V (4 Mill Lane\\rLeeds) ${at(72, 106, 300, 60)}`;
    expect(await wordsOf(line("Address") + line("Signed", 72, 200), [field])).toBe("Address 4 Mill Lane Leeds Signed");
  });

  test.for([
    ["above", 100, "First Middle Last Ann ____ Lee"],
    ["below", 136, "Ann ____ Lee First Middle Last"],
  ])("texts in a row, with their labels %s and a blank for one that is empty", async ([, top, expected]) => {
    const labels = ["First", "Middle", "Last"].map((label, index) => line(label, 72 + 150 * index, top, 8)).join("");
    const fields = ["Ann", "", "Lee"].map(
      (value, index) => `/Subtype /Widget /FT /Tx /T (t${index}) /V (${value}) ${at(72 + 150 * index, 104, 130, 20)}`,
    );
    expect((await wordsOf(labels, fields)).replaceAll("\\", "")).toBe(expected);
  });

  test("check boxes and radio buttons", async () => {
    const content = line("Do you smoke?") + line("Yes", 190) + line("No", 250) + line("Asthma", 90, 130);
    const radio = 1 << 15;
    const fields = [
      button("Group1", "0", at(174, 90), radio),
      button("Group2", "Off", at(234, 90), radio),
      button("Check Box3", "0", at(72, 120)),
    ];
    expect(await wordsOf(content, fields)).toBe("Do you smoke? [x] Yes [ ] No [x] Asthma");
  });

  test.for([
    ["/Ff 131072 /Opt [[(49) (Germany)] [(33) (France)]] /V (33)", "France"],
    ["/Ff 2097152 /Opt [(Nuts) (Milk) (Penicillin)] /V [(Nuts) (Penicillin)] /I [0 2]", "Nuts, Penicillin"],
    ["/Ff 393216 /Opt [(Germany)] /V (Wales)", "Wales"],
  ])("a choice, as it is shown: %s", async ([entries, shown]) => {
    const field = `/Subtype /Widget /FT /Ch /T (c1) ${entries} ${at(140, 88, 120, 16)}`;
    expect(await wordsOf(line("Answer"), [field])).toBe(`Answer ${shown}`);
  });
});

describe("a box that is ticked by drawing", () => {
  const items = ["Brakes", "Tyres", "Lights"];
  const boxes = items.map((item, row) => `72 ${690 - 24 * row} 11 11 re S\n${line(item, 92, 100 + 24 * row)}`).join("");
  const tick = (y) => `74 ${y + 5} m 77 ${y + 2} l 82 ${y + 10} l S\n`;
  const cross = (y) => `73 ${y + 1} m 82 ${y + 10} l S 73 ${y + 10} m 82 ${y + 1} l S\n`;

  test("on the page", async () => {
    expect(await wordsOf(boxes + tick(690) + cross(642))).toBe("[x] Brakes [ ] Tyres [x] Lights");
  });

  test("with a viewer's pen", async () => {
    const pen = `/Subtype /Ink /InkList [[74 671 77 668 82 676]] ${at(72, 114, 13, 13)}`;
    expect(await wordsOf(boxes, [pen])).toBe("[ ] Brakes [x] Tyres [ ] Lights");
    expect((await read(boxes, [pen])).losses).toEqual([]);
  });

  test("or filled in, or left empty with all the others", async () => {
    expect(await wordsOf(`${boxes}74 692 7 7 re f`)).toBe("[x] Brakes [ ] Tyres [ ] Lights");
    expect(await wordsOf(boxes)).toBe("[ ] Brakes [ ] Tyres [ ] Lights");
  });

  const circle = (x, y, r, k = 0.55 * r) =>
    `${x + r} ${y} m ${x + r} ${y + k} ${x + k} ${y + r} ${x} ${y + r} c ${x - k} ${y + r} ${x - r} ${y + k} ${x - r} ${y} c ` +
    `${x - r} ${y - k} ${x - k} ${y - r} ${x} ${y - r} c ${x + k} ${y - r} ${x + r} ${y - k} ${x + r} ${y} c`;

  test("as a browser prints its controls", async () => {
    const ticked = `q 0 0.4 1 rg 72 690 11 11 re f 1 G ${tick(690)} Q ${line("I agree", 92)}`;
    const radios = [
      `${line("Smoker?", 72, 130)} ${circle(130, 666, 5)} S ${line("Yes", 140, 130)}`,
      `${circle(180, 666, 5)} S ${circle(180, 666, 3)} f ${line("No", 190, 130)}`,
    ];
    expect(await wordsOf(ticked + radios.join(""))).toBe("[x] I agree Smoker? [ ] Yes [x] No");
  });

  test("ticks and crosses with no box are signs", async () => {
    const labels = line("Breakfast", 92) + line("Transfer", 92, 124);
    expect(await wordsOf(labels + tick(690) + cross(666))).toBe("✓ Breakfast ✗ Transfer");
  });

  test.for([
    ["an envelope", "72 690 11 11 re S 72 701 m 77.5 695 l 83 701 l S"],
    ["a plus in a square", "72 690 11 11 re S 74 695.5 m 81 695.5 l S 77.5 692 m 77.5 699 l S"],
    ["a chart's key", "q 1 0 0 rg 72 690 11 11 re B Q"],
    ["a chart's marker", cross(690)],
    ["an arrow's head", tick(670)],
    ["a hollow bullet", `${circle(78, 695, 4)} S`],
  ])("%s is none", async ([, icon]) => {
    expect(await wordsOf(`${icon}\n${line("Sales", 92)}`)).toBe("Sales");
  });
});

describe("what a viewer adds", () => {
  const rent = lines(["The rent is 900 a month"]).join("");
  const over900 = `${at(126, 90, 21)} /QuadPoints [126 702 147 702 126 690 147 690]`;

  test("a comment names the words that it marks", async () => {
    const { text } = await read(rent, [`/Subtype /Highlight ${over900} /C [1 1 0] /Contents (It is 950)`]);
    expect(text).toBe("The rent is 900 a month\n\n- Comment on “900”: It is 950");
  });

  test("but none that are blacked out", async () => {
    const { text } = await read(`${rent}126 689 21 14 re f`, [`/Subtype /Underline ${over900} /Contents (Why?)`]);
    expect(text).toBe("The rent is [Redacted] a month\n\n- Comment: Why?");
  });

  test("a line strikes words out", async () => {
    const { text } = await read(rent, [`/Subtype /Line /L [127 695.5 146 695.5] ${at(124, 93, 25, 7)}`]);
    expect(text).toBe("The rent is ~~900~~ a month");
  });

  test("a standard stamp gives its name", async () => {
    const { text } = await read(rent, [`/Subtype /Stamp /Name /NotApproved ${at(72, 300, 200, 60)}`]);
    expect(text).toBe("The rent is 900 a month\n\n- Stamp: NotApproved");
  });

  test("handwriting is a loss", async () => {
    const { losses } = await read(rent, [`/Subtype /Ink /InkList [[80 450 120 480 160 450]] ${at(72, 300, 200, 60)}`]);
    expect(losses).toMatchObject([{ code: "unreadContent", pages: [1] }]);
  });
});
