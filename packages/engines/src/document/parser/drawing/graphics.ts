// What Word, Excel and PowerPoint share: pictures, shapes, charts and diagrams.
import { hidden, type Look } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import { cropOf, type FoundPicture, loseEmbedded, writePicture } from "../pictures.ts";
import { groundOf } from "../shapes.ts";
import { writeChart } from "./chart.ts";
import { type Canvas, contentOf, linkOf, writeTable, writeTextBody } from "./text.ts";

export const emusPerInch = 914_400;

export interface Host extends Canvas {
  isInMargin?: boolean;
  /** Word writes blocks only after the paragraph that holds them. */
  defer?(write: () => void): void;
  /** Word's text boxes hold its own paragraphs. */
  writeTextBox?(box: XmlElement, look: Look): void;
}

/** Writes all that is in a drawing, in the order of its XML. `frame` is what the elements around have said. */
export function writeGraphic(element: XmlElement, host: Host, outer: Look, frame: Partial<FoundPicture> = {}): void {
  const { part, output, theme, defer = (write) => write() } = host;
  const children = contentOf(element);
  const identity = element.child("docPr") ?? children.find(({ name }) => name.startsWith("nv"))?.child("cNvPr");
  const [properties, link] = [element.child("spPr"), linkOf(identity, part)];
  const look: Look = { ...outer, ...(identity?.flag("hidden") && hidden), ...(link && { link }) };
  if (properties)
    look.ground = groundOf(theme.fillIn(properties) ?? (element.child("style") ? "mixed" : "none"), outer.ground);
  const found = { ...frame, ...factsIn(element, identity, frame) };

  for (const child of children) {
    const picture = child.name === "blipFill" ? child : child === properties ? child.child("blipFill") : undefined;
    if (picture) writePicture({ ...found, ...pictureIn(picture, host), isInMargin: host.isInMargin }, look, output);
    else if (child.name === "txbxContent") defer(() => host.writeTextBox?.(child, look));
    else if (child.name === "txBody") defer(() => writeTextBody(child, host, { look }));
    else if (child.name === "tbl") defer(() => writeTable(child, host, look));
    else if (child.name === "chart") defer(() => writeChart({ ...host, part: part.linked(child.get("id")) }, look));
    else if (child.name === "relIds") defer(() => writeDiagram({ ...host, part: part.linked(child.get("dm")) }, look));
    else if (child.name === "oleObj" || child.name === "contentPart") loseEmbedded(output);
    else if (child !== properties) writeGraphic(child, host, look, /^(?:wgp|wpc|grpSp)$/.test(child.name) ? {} : found);
  }
}

export function pictureIn(fill: XmlElement, { part, output }: Canvas): FoundPicture {
  const [embedded, shown] = [fill.find("blip")?.get("embed"), fill.child("srcRect")];
  const cutOff = (side: string): number =>
    (shown?.number(side.charAt(0)) ?? 0) / (shown?.get(side.charAt(0))?.endsWith("%") ? 100 : 100_000);
  return { name: embedded ? part.linked(embedded).pictureName(output) : "", crop: cropOf(cutOff) };
}

/** Word's frame around a picture knows better than the picture. */
function factsIn(
  element: XmlElement,
  identity: XmlElement | undefined,
  frame: Partial<FoundPicture>,
): Partial<FoundPicture> {
  const size = element.child("extent") ?? element.child("ext") ?? element.child("spPr")?.child("xfrm")?.child("ext");
  const inches = (name: string): number | undefined => (size?.number(name) ?? 0) / emusPerInch || undefined;
  return {
    width: frame.width ?? inches("cx"),
    height: frame.height ?? inches("cy"),
    description: frame.description || identity?.get("descr"),
    label: `${frame.label ?? ""} ${identity?.get("name") ?? ""}`,
    isDecorative: frame.isDecorative || identity?.find("decorative")?.flag("val"),
  };
}

/** SmartArt keeps its words in a part of their own. */
function writeDiagram(canvas: Canvas, { concealment }: Look): void {
  for (const point of canvas.part.xml().findAll("pt")) {
    for (const body of point.all("t")) writeTextBody(body, canvas, { look: { concealment } });
  }
}

/** For the files inside a part, which no element of its text may mention. */
export function loseAttached({ part, output }: Canvas): void {
  if (part.related("oleObject", "package", "aFChunk", "subDocument", "video", "audio", "media").length > 0)
    loseEmbedded(output);
}
