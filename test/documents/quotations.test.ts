import { expect, test } from "vitest";
import { parseHere } from "../support/documents/parse.ts";

const quote = (html) => `<blockquote>${html}</blockquote>`;
const table = (...cells) => `<table><tr><td>${cells.join("<td>")}</table>`;

test.for([
  ["between answers", `Hello${quote("I pay 900.")}I do not.`, "Hello\n\n> I pay 900.\n\nI do not."],
  ["of several lines", quote("<p>a<br>b<br><br>c<p>d"), "> a\n> b\n>\n> c\n>\n> d"],
  ["in another", quote(`a${quote("<p>b<p>c")}d`), "> a\n>\n> > b\n> >\n> > c\n>\n> d"],
  ["beside another", quote("a") + quote("b"), "> a\n\n> b"],
  ["with nothing in it", `a${quote(" ")}b`, "a\n\nb"],
  [
    "of a heading, a list and code",
    `${quote("<h2>a</h2><ol><li>b<ul><li>c</ul></ol><pre>d\n\n e</pre>")}f`,
    "> ## a\n>\n> 1. b\n>    - c\n>\n> ```\n> d\n>\n>  e\n> ```\n\nf",
  ],
  ["between lists", `<li>a</li>${quote("<li>b")}<li>c`, "- a\n\n> - b\n\n- c"],
  ["of a table", quote(`${table("a", "b")}c`), "> | a | b |\n> | --- | --- |\n>\n> c"],
  ["in a table that only frames it", quote(table(`a${quote("b")}`)), "> a\n>\n> > b"],
  ["in a cell", table("a", `b${quote(`<p>50</p>${quote("c")}`)}d`), "| a | b<br>“50<br>“c””<br>d |\n| --- | --- |"],
  ["of a sign that only looks like one", quote("&gt; 50"), "> \\> 50"],
  [
    "that is only a mail editor's indent",
    '<blockquote style="margin:0 0 0 40px;border:none;padding:0px">Mine</blockquote>',
    "Mine",
  ],
])("a quotation %s", async ([, html, markdown]) => {
  expect((await parseHere(html, "html")).text).toBe(markdown);
});
