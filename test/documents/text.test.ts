import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { readDocument, textOf } from "../support/documents/read.ts";

describe("a table of text", () => {
  const markdown = "| Stadt | Preis |\n| --- | --- |\n| Köln am Rhein | 1,50 |\n| Zürich | 01/02/2024 |";
  const semicolons = "Stadt;Preis\r\nKöln am Rhein;1,50\r\nZürich;01/02/2024\r\n";
  test.for([
    ["commas and quotes", 'Stadt,Preis\n"Köln am Rhein","1,50"\nZürich,01/02/2024'],
    ["semicolons", `\ufeff${semicolons};\r\n`],
    ["Excel's first line", `sep=;\r\n${semicolons}`],
    ["tabs, in UTF-16", Buffer.from(`\ufeff${semicolons.replaceAll(";", "\t")}`, "utf16le")],
    ["Windows' encoding", Buffer.from(semicolons, "latin1")],
  ])("with %s keeps its values as written", async ([, content]) => {
    expect(await readDocument(content)).toMatchObject({ text: markdown, warnings: [] });
  });

  test("has its title above it", async () => {
    expect(await textOf(`Preise\n\n${semicolons}`)).toBe(`Preise\n\n${markdown}`);
  });
});

test.for([
  ["Markdown", "# Title\n\n    code\n\n- a  \n- b"],
  ["JSON", '{\n  "id": 12345678901234567890\n}'],
  ["XML with entities", '<!DOCTYPE a [<!ENTITY b SYSTEM "secret.txt">]>\n<a>&b;</a>'],
  [
    "a list of hashes",
    Array.from({ length: 30 }, (_, n) => createHash("sha256").update(`${n}`).digest("hex")).join("\n"),
  ],
])("%s is passed on as it is", async ([, text]) => {
  expect(await textOf(text.replaceAll("\n", "\r\n"))).toBe(text);
});

test("an encoded file stays out of the text", async () => {
  const encoded = createHash("shake128", { outputLength: 3000 }).digest("base64");
  const { text, losses } = await readDocument(
    `![a](data:image/png;base64,${encoded})\n\n${encoded.replace(/.{76}/g, "$&\n")}\n\nBye now`,
  );
  expect(text).toBe("![a](data:image/png;base64,[binary data])\n\n[binary data]\n\nBye now");
  expect(losses).toMatchObject([{ code: "unreadContent" }]);
});

test("one of many megabytes does too", async () => {
  const encoded = createHash("shake128", { outputLength: 9_000_000 }).digest("base64");
  expect(await textOf(`See data:;base64,${encoded} and ${encoded}.`)).toBe(
    "See data:;base64,[binary data] and [binary data].",
  );
});

test("blank text is empty", async () => {
  await expect(readDocument(" \n\n")).rejects.toMatchObject({ reason: "empty" });
});

test("HTML becomes Markdown, in the encoding that it names", async () => {
  const html = `<!doctype html><meta charset="koi8-r"><style>p {}</style><script>document.write("<p>Run")</script>
    <h2>\xed\xc9\xd2 &amp;\n more</h2><p>See <a href="https://example.com/">this</a><br> <img alt="a map" src="map.png">
    <ol start="3"><li><p>Three</p><ul><li>Deep</ul><li>Four</ol><pre>if a:\n  <b>b</b></pre>
    <table><tr><th>A<th>B<th>C<tr><td rowspan="2">1<td colspan="2">2<tr><td>3<td><input value="4"></table>`;
  expect(await textOf(Buffer.from(html, "latin1"))).toBe(
    "## Мир & more\n\nSee [this](https://example.com/)\n[Picture: a map]\n\n3. Three\n   - Deep\n4. Four\n\n```\nif a:\n  b\n```\n\n" +
      "| A | B | C |\n| --- | --- | --- |\n| 1 | 2 | 2 |\n| 1 | 3 | 4 |",
  );
});

test("RTF becomes Markdown, in each font's encoding", async () => {
  const rtf = String.raw`{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}}
{\stylesheet{\s1 heading 1;}}{\*\generator Writer;}\pard\s1 K\'f6ln\par
\pard{\f1\'cc\'e8\'f0} {\f2\'93\'fa\'96\{} \u8364?5 \u-10179?\u-8704?{\pict\bin3 }}}0a0b}{\deleted old}\par
{\listtext 1.\tab}One\par
\trowd\cellx1\cellx2\cellx3\pard\intbl a\cell b\cell c\cell\row\trowd\cellx2\cellx3 Total\cell 9\cell\row\pard End}`;
  expect(await textOf(rtf)).toBe(
    "# Köln\n\nМир 日本 €5 😀~~old~~\n\n1. One\n\n| a | b | c |\n| --- | --- | --- |\n| Total | Total | 9 |\n\nEnd",
  );
});
