// The syntax that contact cards and calendars share, also as phones have written it since vCard 2.1.
import { isUtf8 } from "node:buffer";
import { normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { bomb } from "../faults.ts";

export interface Property {
  /** In upper case, as the keys of `parameters` are. */
  name: string;
  /** Apple ties a label to a property by this. */
  group?: string;
  /** One with no name of its own is a `TYPE`. */
  parameters: Map<string, string[]>;
  /** Still with its escapes. */
  value: string;
}

export interface Component {
  name: string;
  properties: Property[];
  children: Component[];
  isClosed?: boolean;
}

const head = /^(?:([\w-]+)\.)?([\w-]+)((?:;(?:"[^"]*"|[^":;])*)*):/;
const isQuotedPrintable = /^[^:]*QUOTED-PRINTABLE/i;
const maxHeadChars = 2000;
const maxDepth = 100;

/** The outermost, each once it has ended. A line that is no property is one with no name. */
export function* componentsIn(text: string): Generator<Component> {
  const open: Component[] = [];
  for (const line of unfolded(text)) {
    const property = propertyIn(line);
    if (property.name === "BEGIN") {
      const component = { name: property.value.trim().toUpperCase(), properties: [], children: [] };
      open.at(-1)?.children.push(component);
      if (open.push(component) > maxDepth) throw bomb(`nests its entries more than ${maxDepth} deep`);
    } else if (property.name === "END") {
      const component = open.pop();
      if (component && open.length === 0) yield { ...component, isClosed: true };
    } else if (open.length > 0) open.at(-1)?.properties.push(property);
    else yield { name: "", properties: [property], children: [], isClosed: true };
  }
  yield* open.slice(0, 1);
}

/** A line goes on in the next where that starts with a space, or in quoted-printable after a `=`. */
function* unfolded(text: string): Generator<string> {
  let pieces: string[] = [];
  for (const [line] of text.matchAll(/[^\r\n]+/g)) {
    const [first = "", last = ""] = [pieces[0], pieces.at(-1)];
    if (last.endsWith("=") && isQuotedPrintable.test(first) && !/^END:V/i.test(line))
      pieces.splice(-1, 1, last.slice(0, -1), line);
    else if (/^[ \t]/.test(line)) pieces.push(line.slice(1));
    else if (/^[^:]*BASE64/i.test(first) && !line.includes(":")) pieces.push(line);
    else {
      if (first.trim()) yield pieces.join("");
      pieces = [line];
    }
  }
  if (pieces.length > 0) yield pieces.join("");
}

function propertyIn(line: string): Property {
  const [start = "", group, name = "", listed = ""] = head.exec(line.slice(0, maxHeadChars)) ?? [];
  const parameters = new Map<string, string[]>();
  for (const [, key = "TYPE", given = ""] of listed.matchAll(/;(?:([\w-]+)=)?((?:"[^"]*"|[^";])*)/g))
    parameters.set(key.toUpperCase(), [...(parameters.get(key.toUpperCase()) ?? []), given.replaceAll('"', "")]);
  const value = line.slice(start.length);
  const charset = parameters.get("CHARSET")?.[0] ?? "";
  return {
    name: name.toUpperCase(),
    group,
    parameters,
    value: isQuotedPrintable.test(start) ? unquoted(value, charset) : value,
  };
}

function unquoted(value: string, charset: string): string {
  const escaped = Buffer.from(value.replace(/=$/, "")).toString("latin1");
  const bytes = escaped.replace(/=([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decodeLabelled(Buffer.from(bytes, "latin1"), charset);
}

function decodeLabelled(bytes: Buffer, charset: string): string {
  const named = normalizeEncoding(charset)?.replace("replacement", "");
  return new TextDecoder(named || (isUtf8(bytes) ? "utf-8" : "windows-1252")).decode(bytes);
}

/** The parts of a value, as of a name or an address, without their escapes. */
export function partsOf({ value }: Property): string[] {
  const parts = value.match(/(?:\\.?|[^\\;]+)*;?/gs) ?? [];
  return parts.map((part) => unescaped(part.replace(/(?<!\\);$/, "")).trim());
}

export function textOf(property: Property | undefined): string {
  return unescaped(property?.value ?? "").trim();
}

function unescaped(value: string): string {
  return value.replace(/\\([n,;:\\])/gi, (_, sign: string) => (sign.toLowerCase() === "n" ? "\n" : sign));
}

export function find({ properties }: Component, name: string): Property | undefined {
  return properties.find((property) => property.name === name);
}

/** Whether it holds a file, and not its address. */
export function isEncoded({ parameters, value }: Property): boolean {
  const words = [...(parameters.get("ENCODING") ?? []), ...(parameters.get("TYPE") ?? [])];
  return words.some((word) => /^(?:b|base64)$/i.test(word)) || value.startsWith("data:");
}

/** "Needs action" for `NEEDS-ACTION`. */
export function inWords(name: string): string {
  const words = name.replace(/^X-/i, "").replace(/[-_]/g, " ").toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}
