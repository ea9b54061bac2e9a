import { white } from "../../../writer/colour.ts";
import { Full } from "../../../writer/writer.ts";
import { writeConnected } from "../connectors.ts";
import { lockedForGood } from "../faults.ts";
import type { Format } from "../format.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import { extractPart, Part } from "../package/part.ts";
import { startTag } from "../package/xml.ts";
import { groundOf, writeShapes } from "../shapes.ts";
import { writeMargins } from "../sheet-margins.ts";
import { connectorsOn } from "./connectors.ts";
import { shapesOn } from "./frames.ts";
import { marginsOf } from "./margins.ts";
import { Styles } from "./styles.ts";
import { writeTable } from "./tables.ts";
import { Text } from "./text.ts";

/** A master's own words are written only with the first slide that shows them. */
const shownMasters = new WeakSet<XmlElement>();

export const openDocument: Format = { parse: parseOpenDocument, extract: extractPart };

/** Texts, spreadsheets, presentations and drawings share one vocabulary. */
async function parseOpenDocument(input: Input, output: Output): Promise<void> {
  const folder = await Part.open(input, output);
  if (folder.at("META-INF/manifest.xml").xml().find("encryption-data")) throw lockedForGood();
  const styles = new Styles();
  const shared = folder.at("styles.xml").exists ? folder.at("styles.xml").xml().children : [];
  for (const declarations of shared) styles.add(declarations);

  const text = new Text(folder.at("content.xml"), styles, output);
  for (const child of text.part.xml().stream()) {
    if (child.name !== "body") styles.add(child);
    else for (const body of child.stream()) writeBody(body, text, shared);
  }
}

function writeBody(body: XmlElement, text: Text, shared: XmlElement[]): void {
  if (body.name === "text") writeText(body, text, shared);
  else if (body.name === "spreadsheet") writePages(body, "table", text, writeSheet);
  else writePages(body, "page", text, writeSlide);
}

function writeText(body: XmlElement, text: Text, shared: XmlElement[]): void {
  const masters = shared.flatMap((declarations) => declarations.all("master-page"));
  const layouts = shared.flatMap((declarations) => declarations.all("page-layout"));
  const isPainted = (properties: XmlElement): boolean =>
    !/^(?:#ffffff|transparent)$/i.test(properties.get("background-color") ?? "transparent") ||
    /bitmap|gradient/.test(properties.get("fill") ?? "");
  const isPlain =
    !layouts.some((layout) => layout.children.some(isPainted)) &&
    !masters.some((master) => master.find("frame") ?? master.find("custom-shape"));
  text.write(body.stream(), { ground: isPlain ? white : undefined });
  // The automatic styles of headers and footers may have the same names as the text's.
  for (const declarations of shared) text.styles.add(declarations);
  text.isInMargin = true;
  text.write(
    masters.flatMap(({ children }) => children.filter((margin) => margin.flag("display") !== false)),
    {},
  );
}

/** Slides and sheets all stand in one part, so those past the limit are counted and passed over. */
function writePages(
  body: XmlElement,
  name: string,
  text: Text,
  write: (element: XmlElement, page: number, text: Text) => void,
): void {
  const { output, part } = text;
  const unit = name === "table" ? "sheet" : "slide";
  let count = 0;
  try {
    for (const element of body.stream()) {
      const isWanted = element.name === name && ++count >= output.pages.first && count <= output.pages.last;
      if (isWanted) write(element, count, text);
      else for (const _ of element.stream());
    }
  } catch (error) {
    if (error instanceof Full) output.wantedPages(countOf(name, part), unit);
    throw error;
  }
  output.wantedPages(count, unit);
}

/** Without parsing. A table with no name only holds the values of a link. */
function countOf(name: string, part: Part): number {
  const tags = part.pieces({ isCounted: false }).flatMap((piece) => piece.match(startTag(name)) ?? []);
  return tags.reduce((count, tag) => count + Number(name === "page" || tag.includes(":name=")), 0);
}

function writeSheet(table: XmlElement, page: number, text: Text): void {
  const isHidden = text.styles.lookOf("table", table.get("style-name"))?.concealment;
  text.output.startPage(page, `${table.get("name") ?? `Sheet ${page}`}${isHidden ? " (hidden)" : ""}`);
  writeMargins(marginsOf(table, "header", text.styles), text.output);
  writeTable(table, text, { ground: white }, { isSheet: true });
  writeMargins(marginsOf(table, "footer", text.styles), text.output);
}

function isOwnText(shape: XmlElement): boolean {
  return !shape.get("class") && !shape.find("page-number") && !shape.child("image");
}

function writeSlide(slide: XmlElement, page: number, text: Text): void {
  const { styles, output } = text;
  const isHidden = styles.property("drawing-page", slide.get("style-name"), "visibility") === "hidden";
  output.startPage(page, `Slide ${page}${isHidden ? " (hidden)" : ""}`);
  const master = styles.get("master-page", slide.get("master-page-name"));
  const fill =
    styles.fillOf("drawing-page", slide.get("style-name")) ?? styles.fillOf("drawing-page", master?.get("style-name"));
  const ground = styles.get("fill-image", styles.property("drawing-page", slide.get("style-name"), "fill-image-name"));
  if (ground && fill === "mixed")
    output.picture({ name: text.part.at(ground.get("href") ?? "").pictureName(output), role: "scan" });
  const backdrop = master ? shapesOn(master, text, (shape) => !shownMasters.has(master) && isOwnText(shape)) : [];
  if (master) shownMasters.add(master);
  writeConnected(shapesOn(slide, text), connectorsOn(slide, styles), output, (shapes) =>
    writeShapes([...backdrop, ...shapes], { ground: groundOf(fill ?? "none", white) }),
  );

  const notes =
    slide
      .child("notes")
      ?.children.filter((shape) => !/^(?:page-number|header|footer|date-time)$/.test(shape.get("class") ?? "")) ?? [];
  if (notes.some((shape) => shape.text.trim())) output.paragraph("Speaker notes", 3);
  text.write(notes, {});
}
