// What a page shows, or means by an icon, that is not among its text.
import type { CssNode } from "css-tree";
import parseCss from "css-tree/parser";
import { Element, isText } from "domhandler";
import { marksOf } from "../look.ts";
import type { Declared } from "./cascade.ts";
import { lookOf, type Style, styleOf } from "./style.ts";

const box = new Element("span", {});

/** The text that `css`, of a `::before` or an `::after`, gives an element. */
export function generatedBy(css: Declared | undefined, element: Element, outer: Style): [string, Style] | undefined {
  const content = css?.get("content");
  if (!css || !content || /icon/.test(css.get("font-family") ?? "")) return undefined;
  const style = styleOf(box, css, outer);
  // A clearfix's dot, or a tooltip.
  if (isConcealed(style) && !isConcealed(outer)) return undefined;
  const text = textIn(content, element);
  if (!text || (element.name === "li" && /^\s*[•·▪◦‣]\s*$/.test(text))) return undefined;
  return [(css.get("display") ?? "inline").startsWith("inline") ? text : ` ${text} `, style];
}

function textIn(content: string, { attribs }: Element): string {
  const rule = parseCss(`content:${content}`, { context: "declarationList" });
  const declaration = rule.type === "DeclarationList" ? rule.children.first : undefined;
  const value = declaration?.type === "Declaration" ? declaration.value : undefined;
  const parts: CssNode[] = value?.type === "Value" ? value.children.toArray() : [];
  // What follows a slash stands in for what cannot be read.
  const texts = [""];
  for (const part of parts) {
    const [call, first] = part.type === "Function" ? [part.name.toLowerCase(), part.children.first] : [];
    // We keep no counters, and the words around one say nothing without it.
    if (call?.startsWith("counter")) return "";
    if (part.type === "Operator") texts.push("");
    else if (part.type === "String") texts[texts.length - 1] += part.value;
    else if (call === "attr" && first?.type === "Identifier")
      texts[texts.length - 1] += attribs[first.name.toLowerCase()] ?? "";
  }
  // The private range holds the glyphs of icon fonts.
  return texts.map((text) => text.replace(/[\p{Co}\u200b]/gu, "")).find(Boolean) ?? "";
}

/**
 * What an element with no text stands for. The labels of controls and regions only say how a page is worked, but in a
 * table an icon is a value, even where it is a link or is kept from screen readers.
 */
export function labelOf({ name, attribs, prev, next }: Element, style: Style): string | undefined {
  const label = attribs["aria-label"]?.trim() || attribs.title;
  if (!label || style.control === "other" || isConcealed(style)) return undefined;
  const isDecorative = attribs["aria-hidden"] === "true";
  const isBesideText = [prev, next].some((node) => node && isText(node) && node.data.trim());
  if (style.isInCell) return isDecorative && isBesideText ? undefined : label;
  const isIcon = attribs.role === "img" || /^(?:i|span|svg)$|icon/.test(name);
  return isIcon && !isDecorative && !style.control ? label : undefined;
}

/** How far a `progress` or a `meter` is filled. */
export function levelOf({ name, attribs }: Element): string | undefined {
  if (name !== "progress" && name !== "meter") return undefined;
  const [value, min, max] = [attribs.value, attribs.min, attribs.max].map((text) => Number.parseFloat(text ?? ""));
  if (Number.isNaN(value)) return undefined;
  const level = min && name === "meter" ? `${value} between ${min} and ${max || 1}` : `${value} of ${max || 1}`;
  return [attribs["aria-label"] || attribs.title, level].filter(Boolean).join(", ");
}

/** Whether an icon here says something, and does not only show how the page is worked. */
export function mayBeValue(style: Style): boolean {
  return (style.isInCell ? style.control !== "other" : !style.control) && !isConcealed(style);
}

function isConcealed(style: Style): boolean {
  return Boolean(marksOf(lookOf(style))?.concealment);
}
