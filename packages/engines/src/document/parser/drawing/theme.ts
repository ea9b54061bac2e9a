import { black, type Colour, white } from "../../../writer/colour.ts";
import { hexColour } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { startTag } from "../package/xml.ts";
import type { Fill } from "../shapes.ts";

const usualNames: Record<string, string> = { bg1: "lt1", tx1: "dk1", bg2: "lt2", tx2: "dk2" };
const presets: Record<string, Colour> = { black, white };

/** The colours that a document refers to by name. They are read when one is first asked for. */
export class Theme {
  readonly #owner: Part;
  readonly #names?: XmlElement;
  #colours?: Map<string, XmlElement>;

  /** `names` is a slide's `clrMap`, by which a dark design swaps text and ground. */
  constructor(owner: Part, names?: XmlElement) {
    this.#owner = owner;
    this.#names = names;
  }

  named(name = ""): Colour | undefined {
    this.#colours ??= new Map(this.#scheme()?.children.map((colour) => [colour.name, colour]));
    const colour = this.#colours.get(this.#names?.get(name) ?? usualNames[name] ?? name);
    return colour?.child("schemeClr") ? undefined : this.colourIn(colour);
  }

  /** Of an element such as `solidFill`. One that is lightened, darkened or see-through counts as unknown. */
  colourIn(holder: XmlElement | undefined): Colour | undefined {
    const [colour] = holder?.children ?? [];
    if (!colour || colour.children.some((change) => change.get("val") !== "100000")) return undefined;
    const value = colour.get("lastClr") ?? colour.get("val") ?? "";
    return colour.name === "schemeClr"
      ? this.named(value)
      : Object.hasOwn(presets, value)
        ? presets[value]
        : hexColour(value);
  }

  /** The fill among some properties, if they state one. */
  fillIn(properties: XmlElement | undefined): Fill | undefined {
    const fill = properties?.children.find(({ name }) => name.endsWith("Fill"));
    if (!fill) return undefined;
    return fill.name === "noFill" ? "none" : ((fill.name === "solidFill" ? this.colourIn(fill) : undefined) ?? "mixed");
  }

  /** A theme is mostly fonts and effects, so only its start is parsed. */
  #scheme(): XmlElement | undefined {
    const [part] = this.#owner.related("theme");
    const [xml = ""] = part?.pieces() ?? [];
    const [start, end] = [xml.search(startTag("clrScheme")), xml.lastIndexOf("clrScheme>")];
    return start >= 0 && end > start ? part?.parse([xml.slice(start, end + "clrScheme>".length)]) : undefined;
  }
}
