import type { Shares } from "../../../writer/model.ts";
import { pixelSizeOf } from "../../pixel-size.ts";
import { mathMlToLatex } from "../formula/mathml.ts";
import { inchesOf } from "../length.ts";
import { type Look, marksOf } from "../look.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { loseEmbedded, writePicture } from "../pictures.ts";
import { boxOf, type Fill, groundOf, type Shape } from "../shapes.ts";
import type { Styles } from "./styles.ts";

/** The text that a shape stands in. */
interface Host {
  part: Part;
  styles: Styles;
  output: Output;
  isInMargin: boolean;
  hasBackdrop: boolean;
  write(blocks: Iterable<XmlElement>, look: Look): void;
  defer(write: () => void): void;
}

const shapeNames = new Set(
  "frame g custom-shape rect ellipse circle polygon polyline path line connector caption regular-polygon measure".split(
    " ",
  ),
);

export function isShape({ name }: XmlElement): boolean {
  return shapeNames.has(name);
}

/** A picture or an equation takes its place in the line, and the rest follows the paragraph. */
export function writeShape(shape: XmlElement, host: Host, outer: Look): void {
  const { styles, output, part } = host;
  const [family, style] = styleOf(shape, styles);
  const look = {
    ...outer,
    ...styles.lookOf(family, style),
    ...styles.lookOf("paragraph", shape.get("text-style-name")),
  };
  look.ground = groundOf((shape.child("table") ? undefined : styles.fillOf(family, style)) ?? "none", outer.ground);
  if (shape.get("display") === "none") look.concealment ??= "hidden";
  host.hasBackdrop ||= styles.property(family, style, "run-through") === "background";

  const [object, image] = [shape.child("object"), shape.child("image")];
  const blocks = shape.children.filter((child) => isShape(child) || /^(?:text-box|table|p|h|list)$/.test(child.name));
  if (shape.child("object-ole") || shape.child("plugin")) loseEmbedded(output);
  else if (object) writeObject(object, host, look);
  // A picture beside an object or a table is only a view of it.
  else if (image && !shape.child("table")) {
    const file = part.at(image.get("href") ?? "");
    const found = {
      name: file.pictureName(output),
      width: inchesOf(shape.get("width")),
      height: inchesOf(shape.get("height")),
      description: (shape.child("desc") ?? shape.child("title"))?.text,
      label: shape.get("name"),
      isDecorative: shape.flag("decorative") ?? styles.property(family, style, "decorative") === "true",
      isInMargin: host.isInMargin,
      crop: cropIn(file, styles.property(family, style, "clip")),
    };
    writePicture(found, look, output);
    blocks.push(...image.all("p"));
  }
  host.defer(() => {
    if (shape.get("class") === "title") output.heading(2);
    host.write(blocks, look);
  });
}

/** `clip` has what is cut off each side, as lengths of the picture at its own size. */
function cropIn(file: Part, clip = ""): Shares | undefined {
  const [top = 0, right = 0, bottom = 0, left = 0] = clip.match(/-?[\d.]+[a-z]{2}/g)?.map(inchesOf) ?? [];
  const size = Math.max(top, right, bottom, left) > 0 && file.exists ? pixelSizeOf(file.start()) : undefined;
  if (!size) return undefined;
  const [width, height] = [size.width / size.perInch, size.height / size.perInch];
  return { left: left / width, top: top / height, right: 1 - right / width, bottom: 1 - bottom / height };
}

/** An equation, a chart, which keeps a table of its values, or another document. */
function writeObject(object: XmlElement, host: Host, { concealment, isStruck, isInserted }: Look): void {
  const look = { concealment, isStruck, isInserted };
  const content = host.part.at(`${object.get("href")}/content.xml`);
  const root = object.child("math") ?? object.child("document") ?? (content.exists ? content.xml() : undefined);
  if (!root) loseEmbedded(host.output);
  else if (root.name === "math")
    host.output.add([{ type: "formula", latex: mathMlToLatex(root), marks: marksOf(look) }]);
  // An object that holds objects could hold itself.
  else if (root.find("object")) loseEmbedded(host.output);
  else host.defer(() => host.write(root.all("body"), look));
}

/** The shapes of a slide or of its master, from the back to the front. */
export function shapesOn(page: XmlElement, host: Host, speaks = (_: XmlElement) => true): Shape[] {
  return page.children.flatMap((shape): Shape | Shape[] => {
    if (shape.name === "g" || shape.name === "a") return shapesOn(shape, host, speaks);
    if (shape.name === "notes" || shape.flag("placeholder")) return [];
    const [left = Number.NaN, top = Number.NaN, width = Number.NaN, height = Number.NaN] = [
      "x",
      "y",
      "width",
      "height",
    ].map((name) => inchesOf(shape.get(name)));
    const placed = { box: boxOf(left, top, width, height), fill: isShape(shape) ? fillOf(shape, host.styles) : "none" };
    const isSilent = !speaks(shape) || (isShape(shape) && shape.name !== "frame" && !shape.text.trim());
    const write = (look: Look): void => host.write([shape], look);
    return isSilent
      ? placed
      : {
          ...placed,
          id: shape.get("id"),
          isTitle: shape.get("class") === "title",
          isTable: shape.child("table") !== undefined,
          write,
        };
  });
}

function fillOf(shape: XmlElement, styles: Styles): Fill {
  if (shape.name === "frame" && !shape.child("text-box")) return "mixed";
  if (/^(?:line|connector|polyline|measure)$/.test(shape.name)) return "none";
  const fill = styles.fillOf(...styleOf(shape, styles)) ?? (shape.name === "frame" ? "none" : "mixed");
  const fillsItsBox =
    /^(?:frame|rect)$/.test(shape.name) || /rect/.test(shape.child("enhanced-geometry")?.get("type") ?? "");
  return fill === "none" || fillsItsBox ? fill : "mixed";
}

function styleOf(shape: XmlElement, styles: Styles): [family: string, name: string | undefined] {
  const name = shape.get("style-name");
  return [styles.get("presentation", name) ? "presentation" : "graphic", name];
}
