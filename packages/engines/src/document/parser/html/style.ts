import colourString from "color-string";
import type { Element } from "domhandler";
import type { Colour } from "../../../writer/colour.ts";
import { inchesOf } from "../length.ts";
import { type Look, maxUnseenPoints } from "../look.ts";
import { symbolFontOf } from "../symbols.ts";
import type { Declared } from "./cascade.ts";
import { fontPixelsOf, rootPixels, shiftOf } from "./shift.ts";

/** What an element inherits. */
export interface Style extends Look {
  /** Unlike `display`, what is inside can undo these. */
  isInvisible?: boolean;
  isTiny?: boolean;
  isClear?: boolean;
  keepsLines?: boolean;
  listFormat?: string;
  fontPixels?: number;
  isInCell?: boolean;
  /** It is part of something that is there to be clicked. */
  control?: "link" | "other";
}

const byName = new Map<string, Style>([
  ...["s", "strike", "del"].map((name) => [name, { isStruck: true }] as const),
  ...["code", "kbd", "samp"].map((name) => [name, { isCode: true }] as const),
  ...["button", "input", "select", "textarea", "mark", "svg"].map(
    (name) => [name, { ink: undefined, ground: undefined }] as const,
  ),
  ...["td", "th"].map((name) => [name, { isInCell: true }] as const),
  ["ins", { isInserted: true }],
  ["sup", { position: "raised" }],
  ["sub", { position: "lowered" }],
]);

/** As far off as no screen reaches, in inches. */
const offScreen = -10;
const controls = /^(?:button|nav|navigation|summary|select|textarea|menu\w*|tab|toolbar|search)$/;

export function styleOf(element: Element, css: Declared | undefined, outer: Style): Style {
  const { name, attribs } = element;
  const { fontPixels: outerPixels = rootPixels } = outer;
  const style = { ...outer, ...byName.get(name), fontPixels: fontPixelsOf(name, css, outerPixels) };
  if (css) style.position = shiftOf(element, css, style.fontPixels, outerPixels) ?? style.position;
  if (controls.test(attribs.role ?? name)) style.control = "other";
  if (name === "a" && attribs.href !== undefined) {
    style.ink = undefined;
    style.control ??= "link";
    if (/^\s*(?:https?|ftp|mailto|tel):/i.test(attribs.href)) style.link = attribs.href;
  }
  const get = (property: string): string | undefined => css?.get(property);
  const ink = get("color") ?? (name === "font" ? attribs.color : name === "body" ? attribs.text : undefined);
  const ground = get("background") ?? attribs.bgcolor;
  if (ink && !/^(?:inherit|currentcolor)$/.test(ink))
    [style.ink, style.isClear] = [colourOf(ink), isClear(ink) && !ground];
  if (ground && !isClear(ground) && !/^(?:none|inherit|initial|unset)$/.test(ground)) style.ground = colourOf(ground);
  const liesOverOthers = /absolute|fixed/.test(get("position") ?? "") && !ground;
  if (attribs.background || (get("background-image") ?? "none") !== "none" || liesOverOthers) style.ground = undefined;
  const font = get("font-family") ?? attribs.face;
  if (font) style.symbolFont = symbolFontOf(font.split(",")[0]?.replace(/["']/g, ""));
  if (name === "ol" || name === "ul") style.listFormat = attribs.type ?? (name === "ol" ? "1" : "disc");
  if (attribs.hidden !== undefined && !get("display")) style.concealment = "hidden";
  return css ? withDeclared(style, css) : style;
}

function withDeclared(style: Style, css: Declared): Style {
  const get = (property: string): string => css.get(property) ?? "";
  const isZero = (property: string): boolean => Number.parseFloat(get(property)) === 0;
  const isFarOff = (property: string): boolean => (inchesOf(get(property)) ?? 0) < offScreen;
  if (get("text-decoration").includes("line-through")) style.isStruck = true;
  if (get("visibility")) style.isInvisible = /hidden|collapse/.test(get("visibility"));
  if (get("font-size")) style.isTiny = isZero("font-size") || 72 * (inchesOf(get("font-size")) ?? 1) <= maxUnseenPoints;
  else if (get("font")) style.isTiny = isZero("font");
  if (get("white-space")) style.keepsLines = /^(?:pre|break-spaces)/.test(get("white-space"));
  if (get("list-style"))
    style.listFormat = get("list-style")
      .split(/\s+/)
      .find((word) => !word.endsWith("side"));
  if (get("color-scheme").includes("dark")) [style.ink, style.ground] = [undefined, undefined];
  const isFolded = get("overflow") === "hidden" && ["height", "max-height", "width"].some(isZero);
  const isAway = isFarOff("text-indent") || (get("position") !== "" && ["left", "top"].some(isFarOff));
  if (get("display") === "none" || isZero("opacity") || isFolded || isAway) style.concealment = "hidden";
  return style;
}

export function lookOf(style: Style): Look {
  return style.isInvisible || style.isTiny || style.isClear ? { ...style, concealment: "hidden" } : style;
}

/** One that is see-through counts as unknown. */
function colourOf(css: string): Colour | undefined {
  const [red = 0, green = 0, blue = 0, alpha] =
    colourString.get.rgb(/^[\da-f]{6}$/i.test(css) ? `#${css}` : css.toLowerCase()) ?? [];
  return alpha === 1 ? (red << 16) | (green << 8) | blue : undefined;
}

function isClear(css: string): boolean {
  return colourString.get.rgb(css)?.[3] === 0;
}
