// DrawingML's text and tables, as on slides, in charts and in the shapes of a sheet.
import type { Inline } from "../../../writer/model.ts";
import { officeMathToLatex } from "../formula/office-math.ts";
import { hidden, type Look, marksOf, maxUnseenPoints, positionOf, shown, shownWithSymbols } from "../look.ts";
import { bulletMarker, depthOf, SlideCounter } from "../numbering.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { type ShadedCell, Shading, shadeOf } from "../shading.ts";
import { groundOf } from "../shapes.ts";
import { symbolFontOf } from "../symbols.ts";
import type { Theme } from "./theme.ts";

/** Where a drawing stands, and where it is written to. */
export interface Canvas {
  part: Part;
  theme: Theme;
  output: Output;
}

interface Inherited {
  look: Look;
  /** Those of a slide's master and layout, the nearest first. */
  listStyles?: (XmlElement | undefined)[];
  isTitle?: boolean;
  /** Unless a style says otherwise. */
  hasBullets?: boolean;
}

/** In thousandths of a percent of the type's size. */
const minShift = 5000;

/** An element's children, without the copies that are there for older programs. */
export function contentOf(element: XmlElement): XmlElement[] {
  return element.children.flatMap((child) => (child.name === "AlternateContent" ? contentOf(chosen(child)) : child));
}

export function chosen(alternatives: XmlElement): XmlElement {
  return alternatives.child("Choice") ?? alternatives.child("Fallback") ?? alternatives;
}

export function writeTextBody(body: XmlElement, canvas: Canvas, inherited: Inherited): void {
  const { output } = canvas;
  const listStyles = [body.child("lstStyle"), ...(inherited.listStyles ?? [])];
  const counter = new SlideCounter();
  for (const paragraph of body.all("p")) {
    const own = paragraph.child("pPr");
    const depth = depthOf(own?.number("lvl"));
    const styles = listStyles.flatMap((style) => style?.child(`lvl${depth + 1}pPr`) ?? []);
    const look = styles.reduceRight((outer, style) => lookOf(style.child("defRPr"), outer, canvas), inherited.look);
    const inlines = contentOf(paragraph).flatMap((child) => inlinesOf(child, look, canvas));
    if (inlines.every((inline) => "text" in inline && !inline.text.trim())) continue;

    const bullet = [own, ...styles]
      .flatMap((style) => style?.children ?? [])
      .find(({ name }) => /^bu(?:None|Char|AutoNum|Blip)$/.test(name));
    const scheme = bullet?.name === "buAutoNum" ? (bullet.get("type") ?? "arabicPeriod") : undefined;
    const number = counter.next(depth, scheme, bullet?.number("startAt"));
    if (inherited.isTitle) output.heading(2);
    else if (number) output.item(depth, number);
    else if (bullet ? bullet.name !== "buNone" : inherited.hasBullets) {
      const symbolFont = symbolFontOf(own?.child("buFont")?.get("typeface"));
      output.item(depth, bulletMarker(shown(bullet?.get("char") ?? "", { symbolFont }).text));
    }
    output.add(inlines);
    output.endParagraph({ isLast: true });
  }
}

/** Each covered place has a cell of its own. */
export function writeTable(table: XmlElement, canvas: Canvas, look: Look): void {
  const { output, theme } = canvas;
  const isStyled = table.child("tblPr")?.children.length !== 0;
  const shading = new Shading(output);
  output.startTable();
  for (const row of table.all("tr")) {
    const cells = [...row.all("tc").entries()].filter(([, cell]) => !cell.flag("hMerge") && !cell.flag("vMerge"));
    shading.startRow(cells.map(([column, cell]) => shadedCellOf(cell, column, theme)));
    for (const [column, cell] of cells) {
      const ground = groundOf(theme.fillIn(cell.child("tcPr")) ?? (isStyled ? "mixed" : "none"), look.ground);
      for (const body of cell.all("txBody")) writeTextBody(body, canvas, { look: { ...look, ground } });
      shading.write(column, look);
      output.endCell({ column, columnSpan: cell.number("gridSpan"), rowSpan: cell.number("rowSpan") });
    }
    output.endRow();
  }
  output.endTable();
}

function shadedCellOf(cell: XmlElement, column: number, theme: Theme): ShadedCell {
  const fill = theme.fillIn(cell.child("tcPr"));
  // A tint's colour is not worked out, so it goes by its name and its changes, as in "accent1 60000".
  const colour = cell.child("tcPr")?.child("solidFill")?.children[0];
  const name = colour ? [colour, ...colour.children].map((part) => part.get("val")).join(" ") : "with a pattern";
  const shade = fill === "mixed" ? name : shadeOf(fill === "none" ? undefined : fill);
  return { column, columnSpan: cell.number("gridSpan"), isEmpty: !cell.child("txBody")?.text.trim(), shade };
}

function inlinesOf(element: XmlElement, outer: Look, canvas: Canvas): Inline[] {
  if (element.name === "br") return [shown("\n", outer)];
  if (element.name === "m") {
    return element.children.map((math) => ({ type: "formula", latex: officeMathToLatex(math), marks: marksOf(outer) }));
  }
  const [text, properties] = [element.child("t")?.text, element.child("rPr")];
  if (!text) return [];
  return shownWithSymbols(text, lookOf(properties, outer, canvas), properties?.child("sym")?.get("typeface"));
}

function lookOf(properties: XmlElement | undefined, outer: Look, { part, theme }: Canvas): Look {
  if (!properties) return outer;
  const look = { ...outer };
  const [strike, shift, size] = [properties.get("strike"), properties.get("baseline"), properties.number("sz")];
  const [fill, highlight, font] = [theme.fillIn(properties), properties.child("highlight"), properties.child("latin")];
  if (strike) look.isStruck = strike !== "noStrike";
  if (shift) look.position = positionOf(Number.parseFloat(shift) * (shift.endsWith("%") ? 1000 : 1), minShift);
  if (fill !== undefined) look.ink = groundOf(fill);
  if (highlight) look.ground = theme.colourIn(highlight);
  if (font) look.symbolFont = symbolFontOf(font.get("typeface"));
  // Letters with an outline show whatever their fill.
  if ((theme.fillIn(properties.child("ln")) ?? "none") !== "none") look.ink = undefined;
  else if (fill === "none" || (size && size <= 100 * maxUnseenPoints)) look.concealment ??= hidden.concealment;
  const link = linkOf(properties, part);
  // A link takes the theme's colour for links.
  return link ? { ...look, link, ink: undefined } : look;
}

/** A click may also go to a slide, or run something. */
export function linkOf(properties: XmlElement | undefined, part: Part): string | undefined {
  const click = properties?.child("hlinkClick");
  return click && !/^ppaction:\/\/(?!hlinkfile)/.test(click.get("action") ?? "")
    ? part.address(click.get("id"))
    : undefined;
}
