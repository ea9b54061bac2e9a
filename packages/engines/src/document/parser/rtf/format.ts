import { black, type Colour } from "../../../writer/colour.ts";
import { type Look, maxUnseenPoints, positionOf } from "../look.ts";
import type { Header } from "./header.ts";

/** What `\plain` resets. */
export interface Type extends Look {
  font?: number;
  highlight?: Colour;
  isDeleted?: boolean;
  isTiny?: boolean;
}

/** What `\pard` resets. */
export interface Layout {
  style?: number;
  headingLevel?: number;
  depth?: number;
  /** 1 in a table, and more in a table's tables. */
  tableDepth?: number;
  ground?: Colour;
}

/** What a word changes of the type, if it is one of those. With 0, most turn their effect off. */
export function typeChangeBy(word: string, value: number | undefined, { colours }: Header): Type | undefined {
  const isOn = value !== 0;
  switch (word) {
    case "f":
      return { font: value };
    case "strike":
    case "striked":
      return { isStruck: isOn };
    case "deleted":
      return { isDeleted: isOn };
    case "revised":
      return { isInserted: isOn };
    case "v":
      return { concealment: isOn ? "hidden" : undefined };
    case "fs":
      return { isTiny: isOn && (value ?? Infinity) <= 2 * maxUnseenPoints };
    case "super":
    case "sub":
    case "nosupersub":
      return { position: !isOn || word === "nosupersub" ? undefined : word === "super" ? "raised" : "lowered" };
    case "up":
    case "dn":
      return { position: positionOf(((value ?? 6) / 2) * (word === "up" ? 1 : -1)) };
    case "cf":
      return { ink: colours[value ?? 0] };
    case "highlight":
      return { highlight: isOn ? colours[value ?? 0] : undefined };
    case "cb":
    case "chcbpat":
      return { ground: isOn ? colours[value ?? 0] : undefined };
    default:
      return undefined;
  }
}

export function layoutChangeBy(
  word: string,
  value = 0,
  { tableDepth }: Layout,
  { colours }: Header,
): Layout | undefined {
  if (word === "s") return { style: value };
  if (word === "outlinelevel") return { headingLevel: (value + 1) % 10 };
  if (word === "ilvl") return { depth: value };
  if (word === "intbl") return { tableDepth: tableDepth || 1 };
  if (word === "itap") return { tableDepth: value };
  if (word === "cbpat") return { ground: value ? colours[value] : undefined };
  return undefined;
}

/** `behind` is the ground of the paragraph, or else of the cell or the page. */
export function lookOf(type: Type, behind: Colour | undefined, header: Header): Look {
  const { highlight, isDeleted, isTiny } = type;
  return {
    ...type,
    isStruck: type.isStruck || isDeleted,
    concealment: isTiny ? "hidden" : type.concealment,
    // Automatic ink shows against shading, and not against a highlight.
    ink: highlight === undefined ? type.ink : (type.ink ?? black),
    ground: highlight ?? type.ground ?? behind,
    symbolFont: header.symbolFontOf(type.font),
  };
}
