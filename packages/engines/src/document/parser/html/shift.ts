// Type that is raised or lowered by its styles alone, as the cents of a price often are.
import { type Element, isText } from "domhandler";
import { inchesOf } from "../length.ts";
import { type Look, positionOf } from "../look.ts";
import type { Declared } from "./cascade.ts";

export const rootPixels = 16;
const minShiftEms = 0.25;
/** Of the size of the type around it. */
const maxSmallShare = 0.85;
const maxMarkChars = 12;

const sizesByName = new Map(Object.entries({ small: "smaller", big: "larger", h1: "2em", h2: "1.5em", h3: "1.17em" }));
const namedSizes = new Map(
  Object.entries({
    smaller: "0.83em",
    larger: "1.2em",
    "xx-small": "9px",
    "x-small": "10px",
    small: "13px",
    medium: "16px",
    large: "18px",
    "x-large": "24px",
    "xx-large": "32px",
  }),
);

export function fontPixelsOf(name: string, css: Declared | undefined, outerPixels: number): number {
  const inShorthand = /(?<![\w.])[\d.]+(?:p[xt]|r?em|%)/.exec(css?.get("font") ?? "")?.[0];
  const size = css?.get("font-size") ?? inShorthand ?? sizesByName.get(name) ?? "";
  return pixelsOf(namedSizes.get(size) ?? size, outerPixels) ?? outerPixels;
}

/** `pixels` is the size of the element's type. */
export function shiftOf(element: Element, css: Declared, pixels: number, outerPixels: number): Look["position"] {
  const align = css.get("vertical-align") ?? "";
  if (align === "super" || align === "sub") return align === "super" ? "raised" : "lowered";
  const isMoved = css.get("position") === "relative" && css.has("top");
  const length = isMoved ? (css.get("top") ?? "") : align;
  // Boxes of every kind are aligned at the top, or nudged by some pixels.
  const isMark = pixels <= maxSmallShare * outerPixels && isShortAfterText(element, css);
  if (isMark && /^(?:text-)?top$/.test(align)) return "raised";
  if (!isMark && !(length.endsWith("em") && css.has("font-size"))) return undefined;
  // Small type that is moved by a third of its height or so.
  return positionOf(((isMoved ? -1 : 1) * (pixelsOf(length, pixels) ?? 0)) / pixels || 0, minShiftEms);
}

function isShortAfterText({ name, children, prev }: Element, css: Declared): boolean {
  const isInline = /^(?:span|small|b|i|em|strong|font|a|abbr)$/.test(name);
  if (!/^inline(?:-block)?$/.test(css.get("display") ?? (isInline ? "inline" : ""))) return false;
  const inner = children.length === 1 && children[0] && "children" in children[0] ? children[0].children : children;
  const text = inner
    .map((node) => (isText(node) ? node.data : ""))
    .join("")
    .trim();
  const isFirst = !prev || (isText(prev) && !prev.data.trim() && !prev.prev);
  return !isFirst && text.length <= maxMarkChars && /[\p{L}\p{N}]/u.test(text);
}

function pixelsOf(length: string, emPixels: number): number | undefined {
  const unit = length.endsWith("rem") ? rootPixels : length.endsWith("em") ? emPixels : emPixels / 100;
  const pixels = /(?:em|%)$/.test(length) ? Number.parseFloat(length) * unit : 96 * (inchesOf(length) ?? Number.NaN);
  return Number.isFinite(pixels) ? pixels : undefined;
}
