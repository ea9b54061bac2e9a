import { black, type Colour, white } from "../../../writer/colour.ts";
import { hexColour, type Look, maxUnseenPoints, positionOf } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { startTag } from "../package/xml.ts";
import { symbolFontOf } from "../symbols.ts";

/** A highlight lies over any shading, and Word does not choose the ink to show against it. */
export interface WordLook extends Look {
  highlight?: Colour;
}

/** What a paragraph, or its style, says of its role. */
export interface Role {
  headingLevel?: number;
  list?: string;
  depth?: number;
}

interface Style {
  /** The style and those that it is based on, the most basic first. */
  chain: XmlElement[];
  role: Role;
  look: WordLook;
}

const highlights = new Map(
  Object.entries({
    black,
    white,
    yellow: 0xffff00,
    green: 0x00ff00,
    cyan: 0x00ffff,
    magenta: 0xff00ff,
    blue: 0x0000ff,
    red: 0xff0000,
    darkGray: 0x808080,
    lightGray: 0xc0c0c0,
  }),
);
/** For a highlight of another colour, which conceals nothing that we know of. */
const otherHighlight = 0x008080;
const maxChain = 20;

/** A Word document's styles. A template brings hundreds, so each is parsed only when it is used. */
export class Styles {
  readonly defaults: WordLook = {};
  readonly #part?: Part;
  readonly #sources = new Map<string | undefined, string>();
  readonly #styles = new Map<string | undefined, Style>();

  constructor(part: Part | undefined) {
    this.#part = part;
    const xml = [...(part?.pieces() ?? [])].join("");
    const starts = [...xml.matchAll(startTag("(?:style|rPrDefault)"))];
    for (const [at, { 0: tag, index }] of starts.entries()) {
      const rest = xml.slice(index, starts[at + 1]?.index);
      const id = /styleId=(["'])(.*?)\1/.exec(tag)?.[2];
      if (id !== undefined) this.#sources.set(id, rest);
      else if (tag.includes("rPrDefault")) this.defaults = lookOf(this.#parse(rest)?.child("rPr"));
      if (/default=["'](?:1|true)/.test(tag) && tag.includes("paragraph")) this.#sources.set(undefined, rest);
    }
  }

  /** With no id, the style of a paragraph that names none. */
  get(id: string | undefined): Style {
    const known = this.#styles.get(id);
    if (known) return known;
    const chain: XmlElement[] = [];
    for (let style = this.#parse(this.#sources.get(id)); style && chain.length < maxChain; ) {
      chain.unshift(style);
      const base = style.child("basedOn")?.get("val");
      style = base ? this.#parse(this.#sources.get(base)) : undefined;
    }
    const role = Object.assign({}, ...chain.flatMap((style) => [roleByName(style), roleOf(style.child("pPr"))]));
    const look = Object.assign(
      {},
      ...chain.flatMap((style) => [shadingOf(style.child("pPr")), lookOf(style.child("rPr"))]),
    );
    this.#styles.set(id, { chain, role, look });
    return { chain, role, look };
  }

  /** The first element of a source, without whatever follows it. */
  #parse(source: string | undefined): XmlElement | undefined {
    if (!source) return undefined;
    const [tag = "", name] = /^<([^\s/>]+)[^>]*>/.exec(source) ?? [];
    const end = source.indexOf(`</${name}>`);
    return this.#part?.parse([tag.endsWith("/>") ? tag : end < 0 ? source : `${source.slice(0, end)}</${name}>`]);
  }
}

function roleByName(style: XmlElement): Role {
  const [isHeading, level = 1] = /^(?:heading (\d)|title)$/i.exec(style.child("name")?.get("val") ?? "") ?? [];
  return isHeading ? { headingLevel: Number(level) } : {};
}

export function roleOf(properties: XmlElement | undefined): Role {
  const [outline, numbering] = [properties?.child("outlineLvl")?.number("val"), properties?.child("numPr")];
  const [list, depth] = [numbering?.child("numId")?.get("val"), numbering?.child("ilvl")?.number("val")];
  return {
    // Level 9 is body text.
    ...(outline !== undefined && { headingLevel: (outline + 1) % 10 }),
    ...(list !== undefined && { list }),
    ...(depth !== undefined && { depth }),
  };
}

/** The ground that the properties of a run, a paragraph, a cell or a table give. */
export function shadingOf(properties: XmlElement | undefined): Look {
  const shading = properties?.child("shd");
  const pattern = shading?.get("val") ?? "clear";
  if (pattern === "solid") return { ground: hexColour(shading?.get("color")) ?? black };
  if (pattern !== "clear" && pattern !== "nil") return { ground: undefined };
  const ground = hexColour(shading?.get("fill"));
  return ground !== undefined || shading?.get("themeFill") ? { ground } : {};
}

/** Only what a run's properties state. */
export function lookOf(properties: XmlElement | undefined): WordLook {
  if (!properties) return {};
  const look: WordLook = shadingOf(properties);
  let lines = 0;
  for (const property of properties.children) {
    const value = property.get("val");
    const isOn = (): boolean => property.flag("val") ?? true;
    switch (property.name) {
      case "strike":
      case "dstrike":
        lines += Number(isOn());
        // Turning off the double line leaves a style's single one.
        if (lines > 0 || property.name === "strike") look.isStruck = lines > 0;
        break;
      case "vanish":
        look.concealment = isOn() ? "hidden" : undefined;
        break;
      case "sz":
        if (Number(value) <= 2 * maxUnseenPoints) look.concealment = "hidden";
        break;
      case "vertAlign":
        look.position = value === "superscript" ? "raised" : value === "subscript" ? "lowered" : look.position;
        break;
      case "position":
        look.position = positionOf(Number(value) / 2 || 0);
        break;
      case "color":
        look.ink = hexColour(value);
        break;
      case "highlight":
        look.highlight = value === "none" ? undefined : (highlights.get(value ?? "") ?? otherHighlight);
        break;
      case "rFonts": {
        const font = property.get("asciiTheme") ?? property.get("ascii") ?? property.get("hAnsi");
        if (font) look.symbolFont = symbolFontOf(font);
        break;
      }
      // Letters with an outline or a fill of their own show whatever their colour.
      case "outline":
      case "textOutline":
      case "textFill":
        if (isOn() && !property.child("noFill") && !property.child("solidFill")?.child("schemeClr"))
          look.ink = undefined;
    }
  }
  return look;
}

export function withHighlight(look: WordLook): Look {
  return look.highlight === undefined ? look : { ...look, ground: look.highlight, ink: look.ink ?? black };
}
