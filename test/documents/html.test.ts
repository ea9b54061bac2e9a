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
