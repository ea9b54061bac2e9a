import { emusPerInch, writeGraphic } from "../drawing/graphics.ts";
import { type Canvas, contentOf, linkOf, writeTextBody } from "../drawing/text.ts";
import type { Look } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import { type Box, boxOf, type Fill, rescaled, type Shape } from "../shapes.ts";

export interface Inheritance {
  /** The shapes that a placeholder takes its place and look from, the nearest first. */
  ancestorsOf(placeholder: XmlElement): { shapes: XmlElement[]; textStyle?: XmlElement };
}

interface Group {
  /** From the group's own units to the slide's. */
  place(box: Box): Box;
  isHidden: boolean;
}

export function placeholderOf(shape: XmlElement): XmlElement | undefined {
  return identityOf(shape)?.child("nvPr")?.child("ph");
}

/** From the back to the front, out of their groups. A template has no `inheritance`, and its placeholders are not drawn. */
export function shapesIn(root: XmlElement, canvas: Canvas, inheritance?: Inheritance): Shape[] {
  // What comes and goes in the show covers nothing for good.
  const moving = new Set(
    root
      .child("timing")
      ?.findAll("spTgt")
      .map((target) => target.get("spid")),
  );

  function inGroup(element: XmlElement, group: Group): Shape[] {
    return contentOf(element).flatMap((child) => {
      const isHidden = group.isHidden || identityOf(child)?.child("cNvPr")?.flag("hidden") === true;
      if (child.name === "grpSp")
        return inGroup(child, { isHidden, place: (box) => group.place(outOfGroup(box, child)) });
      if (!/^(?:sp|pic|graphicFrame|contentPart)$/.test(child.name)) return [];
      if (!inheritance && placeholderOf(child)) return [];
      const shape = shapeOf(child, { ...group, isHidden }, canvas, inheritance);
      const isMoving = shape.fill !== "none" && moving.has(identityOf(child)?.child("cNvPr")?.get("id"));
      return isMoving ? { ...shape, fill: "mixed" } : shape;
    });
  }
  return inGroup(root.find("spTree") ?? root, { place: (box) => box, isHidden: false });
}

function shapeOf(element: XmlElement, group: Group, canvas: Canvas, inheritance?: Inheritance): Shape {
  const { theme, part, output } = canvas;
  const placeholder = placeholderOf(element);
  const { shapes = [], textStyle } = (placeholder && inheritance?.ancestorsOf(placeholder)) ?? {};
  const line = [element, ...shapes];
  const own = line
    .map((shape) => boxIn(shape.child("xfrm") ?? shape.child("spPr")?.child("xfrm"), "off", "ext"))
    .find(Boolean);
  const box = own && group.place(own);
  const type = placeholder && (placeholder.get("type") ?? "body");
  const isTitle = type === "title" || type === "ctrTitle";
  const fill = group.isHidden ? "none" : element.name === "sp" ? fillOf(line, canvas) : "mixed";
  const [body, picture] = [element.child("txBody"), element.child("spPr")?.child("blipFill")];
  if (element.name === "sp" && !picture && !body?.text.trim()) return { box, fill };
  // Of a template only the words count, and not the field for a slide's number.
  if (!inheritance && (picture || !body?.find("r"))) return { box, fill };

  const write = (placed: Look): void => {
    const look = {
      ...placed,
      concealment: placed.concealment ?? (group.isHidden ? "hidden" : undefined),
    } satisfies Look;
    if (body && !picture) {
      const listStyles = [...shapes.map((shape) => shape.child("txBody")?.child("lstStyle")), textStyle];
      // A shape's style gives its ink. A plain text box has the theme's.
      const ink = element.child("style")
        ? theme.colourIn(element.child("style")?.child("fontRef"))
        : placeholder
          ? undefined
          : theme.named("tx1");
      const link = linkOf(identityOf(element)?.child("cNvPr"), part);
      writeTextBody(body, canvas, { look: { ...look, ink, link }, listStyles, isTitle, hasBullets: type === "body" });
    } else {
      const size = box && { width: (box.right - box.left) / emusPerInch, height: (box.bottom - box.top) / emusPerInch };
      writeGraphic(element, canvas, look, size);
    }
    output.endParagraph({ isLast: true });
  };
  const id = inheritance && identityOf(element)?.child("cNvPr")?.get("id");
  return { id, box, fill, isTitle, isTable: element.name === "graphicFrame", write };
}

function fillOf(line: XmlElement[], { theme }: Canvas): Fill {
  const outline = line[0]?.child("spPr")?.children.find(({ name }) => name.endsWith("Geom"));
  const fillsItsBox = !outline || /^(?:rect|roundRect)$/.test(outline.get("prst") ?? "");
  for (const shape of line) {
    const styled = shape.child("style")?.child("fillRef");
    const fill = shape.flag("useBgFill") ? "mixed" : theme.fillIn(shape.child("spPr"));
    if (fill !== undefined) return fill === "none" || fillsItsBox ? fill : "mixed";
    if (styled?.number("idx")) return "mixed";
  }
  return "none";
}

function identityOf(shape: XmlElement): XmlElement | undefined {
  return shape.children.find(({ name }) => name.startsWith("nv"));
}

function boxIn(frame: XmlElement | undefined, corner: string, size: string): Box | undefined {
  const at = (name: string, key: string): number => frame?.child(name)?.number(key) ?? Number.NaN;
  return boxOf(at(corner, "x"), at(corner, "y"), at(size, "cx"), at(size, "cy"));
}

function outOfGroup(box: Box, group: XmlElement): Box {
  const frame = group.child("grpSpPr")?.child("xfrm");
  const [outer, inner] = [boxIn(frame, "off", "ext"), boxIn(frame, "chOff", "chExt")];
  return outer && inner ? rescaled(box, inner, outer) : box;
}
