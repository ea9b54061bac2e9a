// What a page holds besides text.
import { type Element, isTag, isText } from "domhandler";
import type { Inline } from "../../../writer/model.ts";
import { pixelSizeOf } from "../../pixel-size.ts";
import { mathMlToLatex } from "../formula/mathml.ts";
import { inchesOf } from "../length.ts";
import { type Look, marksOf, shown } from "../look.ts";
import { XmlElement } from "../package/element.ts";
import type { FoundPicture } from "../pictures.ts";
import type { Declared } from "./cascade.ts";

export function formulaIn(math: Element, look: Look): Inline {
  return { type: "formula", latex: mathMlToLatex(asXml(math)), marks: marksOf(look) };
}

function asXml({ name, attribs, children }: Element): XmlElement {
  const element = new XmlElement(name, attribs);
  for (const child of children)
    if (isTag(child) || isText(child)) element.append(isText(child) ? child.data : asXml(child));
  return element;
}

export function controlIn({ attribs: { type = "text", value = "", checked } }: Element, look: Look): Inline[] {
  const space = shown(" ", look);
  if (/^(?:checkbox|radio)$/i.test(type))
    return [space, { type: "checkbox", isChecked: checked !== undefined, marks: marksOf(look) }, space];
  return /^(?:hidden|password)$/i.test(type) ? [] : [shown(` ${value} `, look)];
}

export function holdsFile({ name, attribs: { data, src, srcdoc, width } }: Element): boolean {
  if (name === "video" || name === "audio") return true;
  return /^(?:object|embed|iframe)$/.test(name) && Boolean(data ?? src ?? srcdoc) && width !== "0";
}

export function pictureIn(
  { attribs, parent }: Element,
  css: Declared | undefined,
  nameAt: (address: string) => string,
): FoundPicture {
  const { href = "", src = href, alt, role } = attribs;
  const isEmbedded = src.startsWith("data:");
  const stated = (name: string): number | undefined =>
    inchesOf(css?.get(name)) ?? inchesOf(attribs[name]?.replace(/^[\d.]+$/, "$&px"));
  const [width, height] =
    (stated("width") ?? stated("height")) ? [stated("width"), stated("height")] : isEmbedded ? sizeOfEmbedded(src) : [];
  return {
    name: nameAt(src),
    width,
    height,
    description: alt,
    label: `${attribs.class} ${attribs.id} ${isEmbedded ? "" : src.split("/").at(-1)}`,
    isDecorative:
      role === "presentation" ||
      role === "none" ||
      attribs["aria-hidden"] === "true" ||
      !(src || attribs.srcset || attribs["data-src"]),
    isInMargin: [parent, parent?.parent].some(
      (around) => around && isTag(around) && /^(?:header|footer|nav)$/.test(around.name),
    ),
  };
}

function sizeOfEmbedded(uri: string): (number | undefined)[] {
  const size = pixelSizeOf(Buffer.from(uri.slice(uri.indexOf(",") + 1).slice(0, 32), "base64"));
  return size ? [inchesOf(`${size.width}px`), inchesOf(`${size.height}px`)] : [];
}
