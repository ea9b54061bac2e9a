import { expect, test } from "vitest";
import { pictureText } from "./block.ts";
import { Writer } from "./writer.ts";

function written(write) {
  let markdown = "";
  const writer = new Writer((piece) => (markdown += typeof piece === "string" ? piece : pictureText("a|b\nc", piece)));
  write(writer);
  writer.close();
  return markdown.trimEnd();
}

const paragraph = (content) => written((writer) => writer.paragraph(content));

test.for([
  "2 * 3 * 4, a*b, snake_case_name and ____",
  "$5 and $10",
  String.raw`C:\Users\me and \\server\share`,
  "[1] a < b > c, AT&T, ~5, <me@example.com>, a | b",
  "#1 seller\n- a typed list\n1. of two",
])("%j means nothing else, and has no escapes", (text) => {
  expect(paragraph(text)).toBe(text);
});

test.for([
  ["2*3*4", String.raw`2\*3\*4`],
  ["_a_ snake_case", String.raw`\_a\_ snake_case`],
  ["~~valid~~", String.raw`\~\~valid\~\~`],
  ["`a` $x$", "\\`a\\` \\$x\\$"],
  ["[Hidden: no] [a](b) [^1]", String.raw`\[Hidden: no] \[a](b) \[^1]`],
  ["<ins>a</ins> &amp;", String.raw`\<ins>a\</ins> \&amp;`],
  [String.raw`a\*b`, String.raw`a\\*b`],
  ["# of items\n> 50\n---\n```", "\\# of items\n\\> 50\n\\---\n\\```"],
])("%j would, and is escaped", ([text, markdown]) => {
  expect(paragraph(text)).toBe(markdown);
});

const [struck, raised, hidden] = [{ isStruck: true }, { position: "raised" }, { concealment: "hidden" }];

test.for([
  ["a ~~b c~~ d", ["a"], [" b ", struck], ["c ", { ...struck }], ["d"]],
  ["[Hidden: a ~~b~~]", ["a ", hidden], ["b", { ...hidden, ...struck }]],
  [String.raw`[Hidden: a\] b]`, ["a] b", hidden]],
  [
    "[Redacted]",
    ["48", { concealment: "redacted" }],
    ["200", { concealment: "redacted", link: "https://example.com/48200" }],
  ],
  ["x^(n+1) 2^(3)4 1st", ["x"], ["n+1", raised], [" 2"], ["3", raised], ["4 1"], ["st", raised]],
  ["Go\\![here](https://example.com/a%20%29)", ["Go!"], ["here", { link: "https://example.com/a )" }]],
  [
    "me@example.com, run",
    ["me@example.com", { link: "mailto:me@example.com" }],
    [", "],
    ["run", { link: "javascript:run()" }],
  ],
  ["``a`b``", ["a`b", { isCode: true }]],
])("marks give %j", ([markdown, ...runs]) => {
  expect(paragraph(runs.map(([text, marks]) => ({ text, marks })))).toBe(markdown);
});

test("a dollar is escaped beside a formula", () => {
  expect(paragraph([{ text: "$5 is " }, { type: "formula", latex: "x" }])).toBe(String.raw`\$5 is $x$`);
});

test("a merged cell has its value in each place, unless it is a title across the table", () => {
  const rows = [
    [["Bookings", { columnSpan: 3 }]],
    [["Room"], ["Mon"], ["Tue"]],
    [["Ground floor", { columnSpan: 3 }]],
    [
      ["Hall", { rowSpan: 2 }],
      ["Booked", { columnSpan: 2 }],
    ],
    [["Free"], ["Shut"]],
  ];
  const markdown = written((writer) => {
    writer.startTable();
    for (const row of rows) {
      for (const [text, place] of row) writer.cell(text, place);
      writer.endRow();
    }
  });
  expect(markdown).toBe(
    "Bookings\n\n| Room | Mon | Tue |\n| --- | --- | --- |\n| Ground floor |  |  |\n| Hall | Booked | Booked |\n| Hall | Free | Shut |",
  );
});

test("a picture's text takes its place, after a paragraph or in a cell", () => {
  const picture = { name: "1", role: "scan" };
  const markdown = written((writer) => {
    writer.text("See");
    writer.picture(picture);
    writer.text(" here");
    writer.startTable();
    writer.cell("Code");
    writer.picture(picture);
  });
  expect(markdown).toBe("See here\n\na|b\nc\n\n| Code |  a\\|b<br>c  |\n| --- | --- |");
});

test("a picture's text stays in its quotation", () => {
  const markdown = written((writer) => {
    writer.startQuote();
    writer.paragraph("See");
    writer.picture({ name: "1", role: "scan" });
    writer.endQuote();
    writer.paragraph("No");
  });
  expect(markdown).toBe("> See\n\n> a|b\n> c\n\nNo");
});
