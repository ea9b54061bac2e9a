import { expect, test } from "vitest";
import { parseHere } from "../support/documents/parse.ts";

const textOf = async (html) => (await parseHere(html, "html")).text;

test.for([
  ["vertical-align:top;font-size:60%", "$19^99"],
  ["vertical-align:text-top;font:bold 18px/1 serif;display:inline-block", "$19^99"],
  ["vertical-align:top;font-size:1rem", "$19^99"],
  ["position:relative;top:-10px;font-size:small", "$19^99"],
  ["vertical-align:top", "$1999"],
  ["vertical-align:top;font-size:32px", "$1999"],
  ["vertical-align:middle;font-size:60%", "$1999"],
])("cents with %s give %s", async ([style, text]) => {
  expect(await textOf(`<p style="font-size:2em">$19<span style="${style}">99</span>`)).toBe(text);
});

test.for([
  ["a small element", "$19<small>99</small>", "$19^99"],
  ["a cell", "<table><tr><td>19<td>99</table>", "| 19 | 99 |\n| --- | --- |"],
  ["a column", "19<div>99</div>", "19\n\n99"],
  ["a sentence", "19 <span>Prices include all taxes</span>", "19 Prices include all taxes"],
  ["a currency's sign", "Now <span>$</span>19", "Now $19"],
])("small type at the top of %s", async ([, html, text]) => {
  const css = "td, div, span { font-size: 10px } td, div, span, small { vertical-align: top }";
  expect(await textOf(`<style>${css}</style>${html}`)).toBe(text);
});

test.for([
  ['b::before { content: "\\2212" }', "Sum −120"],
  ["b:after { content: ' SOLD OUT' }", "Sum 120 SOLD OUT"],
  ['p > ::after { content: " (" attr(data-Unit) ")" }', "Sum 120 (kW)"],
  ['b::after { content: "Net"; display: block }', "Sum 120 Net"],
  ['b::after { content: "150"; text-decoration: line-through }', "Sum 120~~150~~"],
  ['b::before { content: "-" } p b::before { content: none }', "Sum 120"],
  ['b::before { content: "-" } b { display: none }', "Sum [Hidden: -120]"],
  ['b::before { content: "\\f00c" }', "Sum 120"],
  ['b::before { content: "\\f00c" / "Paid " }', "Sum Paid 120"],
  ['b::before { content: "home"; font-family: "Material Icons" }', "Sum 120"],
  ['p::after { content: "."; display: block; height: 0; visibility: hidden }', "Sum 120"],
  ['b::before { content: counter(n) "." }', "Sum 120"],
  ['b:hover::after { content: "Tip" } @media print { b::after { content: "Paper" } }', "Sum 120"],
])("%s gives %s", async ([css, text]) => {
  expect(await textOf(`<style>${css}</style><p>Sum <b data-unit="kW">120</b>`)).toBe(text);
});

test("an icon gives its label, as a picture gives its description", async () => {
  const cells = [
    '<i aria-label="No" title="Never"></i>',
    '<svg role="img" aria-label="Yes"><path d="M0 0L5 5"/></svg>',
    '<a href="#a"><span title="Outer"><i aria-hidden="true" title="Soon"></i></span></a>',
    '<i aria-hidden="true" title="Yes"></i>Yes',
  ];
  expect(
    await textOf(`<table><tr><td>${cells.join("<td>")}</table>Rated <span role="img" aria-label="4 of 5"></span>`),
  ).toBe(
    "| [Picture: No] | [Picture: Yes] | [Picture: Soon] | Yes |\n| --- | --- | --- | --- |\n\nRated [Picture: 4 of 5]",
  );
});

test("the labels of controls, regions and text are left out", async () => {
  const icon = '<svg role="img" aria-label="Menu"></svg>';
  const page = `<nav>${icon}</nav><button aria-label="Close">${icon}</button><a href="/" title="Home">${icon}</a>
    <span role="button" title="Share"></span><div aria-label="Advert"></div><i aria-hidden="true" title="Star"></i>
    <i hidden title="Loading"></i><abbr title="Kilowatt">kW</abbr>`;
  expect(await textOf(page)).toBe("kW");
});

test.for([
  ['<i class="fa fa-check"></i>', "✓"],
  ['<i class="fa-solid fa-circle-xmark" aria-hidden="true"></i>', "✗"],
  ['<i class="fas fa-times"></i>', "✗"],
  ['<span class="bi bi-check2-circle"></span>', "✓"],
  ['<svg class="lucide lucide-x"><use href="#icon-x"/></svg>', "✗"],
  ['<svg><use xlink:href="icons.svg#check"/></svg>', "✓"],
  ['<i data-feather="check"></i>', "✓"],
  ['<span title="Soon"><i class="bi-x"></i></span>', "✗ [Picture: Soon]"],
  ['<i class="fa fa-star"></i> Gold', "Gold"],
  ['<button><i class="fa fa-times"></i></button>', ""],
  ['<i class="fa fa-check" hidden></i>', ""],
  ['<span class="form-check"></span><i></i>', ""],
])("the cell %s gives %s", async ([cell, shown]) => {
  const { text, losses } = await parseHere(`<table><tr><th>Cover<th>Pro<tr><td>Dental<td>${cell}</table>`, "html");
  expect([text.split("\n").at(-1), losses]).toEqual([`| Dental | ${shown} |`, []]);
});

test("a cross stands before its words, unless it is there to be clicked", async () => {
  const cross = '<i class="bi bi-x"></i>';
  expect(await textOf(`<nav>${cross}</nav><a href="#">${cross}</a><p>${cross}Transfer`)).toBe("✗ Transfer");
});

test.for(['<svg><path d="M0 0L5 5"/></svg>', '<b><i class="fa fa-x-ray"></i></b>', "<span>&#xf00c;</span>"])(
  "a cell with only %s is a loss",
  async (icon) => {
    const { losses } = await parseHere(`<table><tr><td>Dental<td>${icon}</table>`, "html");
    expect(losses).toMatchObject([{ code: "unreadPicture", message: expect.stringContaining("icon") }]);
    expect((await parseHere(`<p>${icon} Dental`, "html")).losses).toEqual([]);
  },
);

test("a table's head comes first and its foot last, wherever they are written", async () => {
  const parts = "<tfoot><tr><td>Sum<td>3</tfoot><tbody><tr><td>Tea<td>3</tbody><thead><tr><th>Item<th>Price</thead>";
  expect(await textOf(`<table><caption>Bill</caption>${parts}</table>`)).toBe(
    "Bill\n\n| Item | Price |\n| --- | --- |\n| Tea | 3 |\n| Sum | 3 |",
  );
});

test.for([
  ['<progress value="70" max="100"></progress>', "Done [Picture: 70 of 100]"],
  ['<meter value="0.6" aria-label="Disk">6 GB</meter>', "Done [Picture: Disk, 0.6 of 1] 6 GB"],
  ['<meter value="5" min="-10" max="40"></meter>', "Done [Picture: 5 between -10 and 40]"],
  ["<progress></progress>", "Done"],
])("%s gives %s", async ([html, text]) => {
  expect(await textOf(`Done ${html}`)).toBe(text);
});
