import { inchesOf } from "../length.ts";
import { hexColour, type Look, maxUnseenPoints, positionOf } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import type { Fill } from "../shapes.ts";
import { symbolFontOf } from "../symbols.ts";

const maxChain = 20;
/** In percent of the type's size. */
const minShift = 5;

/** The styles of an OpenDocument file, named or automatic. Of two with one name, the later one holds. */
export class Styles {
  /** The numbers of headings. */
  outline?: XmlElement;
  readonly #elements = new Map<string, XmlElement>();
  readonly #looks = new Map<string, Look>();

  /** Takes what a child of a part's root declares. */
  add(declarations: XmlElement): void {
    this.#looks.clear();
    for (const element of declarations.get("name") ? [declarations] : declarations.children) {
      if (element.name === "outline-style") this.outline = element;
      else this.#elements.set(`${element.get("family") ?? element.name} ${element.get("name")}`, element);
    }
  }

  /** `kind` is a family of styles, or the name of another declaration, such as `list-style`. */
  get(kind: string, name: string | undefined): XmlElement | undefined {
    return name === undefined ? undefined : this.#elements.get(`${kind} ${name}`);
  }

  /** Only what the style and those that it is based on state. */
  lookOf(family: string, name: string | undefined): Look | undefined {
    if (name === undefined) return undefined;
    const key = `${family} ${name}`;
    const look =
      this.#looks.get(key) ??
      Object.assign(
        {},
        ...this.#chain(family, name)
          .reverse()
          .flatMap((style) => style.children.map(lookIn)),
      );
    // A style may undo its parent's hiding, and not that of a shape or a section.
    if (!look.concealment) delete look.concealment;
    this.#looks.set(key, look);
    return look;
  }

  /** An attribute of the style or of its properties, or else of a style that it is based on. */
  property(family: string, name: string | undefined, attribute: string): string | undefined {
    const holders = this.#chain(family, name).flatMap((style) => [style, ...style.children.filter(isNoType)]);
    return holders.find((holder) => holder.get(attribute) !== undefined)?.get(attribute);
  }

  /** Whether a cell's style has a conditional rule that does more than colour it. */
  hasTextRule(name: string | undefined): boolean {
    const formatOf = (style: string | undefined): string | undefined =>
      this.property("table-cell", style, "data-style-name");
    return (this.get("table-cell", name)?.all("map") ?? []).some((rule) => {
      const applied = rule.get("apply-style-name");
      const isReformatted = ![undefined, formatOf(name), formatOf("Default")].includes(formatOf(applied));
      return isReformatted || this.lookOf("table-cell", applied)?.isStruck;
    });
  }

  /** Of a shape or a slide. */
  fillOf(family: string, name: string | undefined): Fill | undefined {
    const [kind, colour, opacity = "100%"] = ["fill", "fill-color", "opacity"].map((key) =>
      this.property(family, name, key),
    );
    if (kind === undefined || kind === "none") return kind;
    return (kind === "solid" && opacity === "100%" ? hexColour(colour) : undefined) ?? "mixed";
  }

  /** The nearest first. */
  #chain(family: string, name: string | undefined): XmlElement[] {
    const chain: XmlElement[] = [];
    for (
      let style = this.get(family, name);
      style && chain.length < maxChain;
      style = this.get(family, style.get("parent-style-name"))
    ) {
      chain.push(style);
    }
    return chain;
  }
}

/** Type has an opacity of its own, which is not its shape's. */
function isNoType({ name }: XmlElement): boolean {
  return name !== "text-properties";
}

function lookIn(properties: XmlElement): Look {
  const look: Look = {};
  const ground = properties.get("background-color");
  if (ground && ground !== "transparent") look.ground = hexColour(ground);
  const fill = properties.get("fill") ?? "none";
  if (fill !== "none") look.ground = fill === "solid" ? hexColour(properties.get("fill-color")) : undefined;
  // A rule may give other colours than the style's own.
  if (properties.name === "map" || properties.child("background-image")?.get("href")) look.ground = undefined;
  if (properties.name === "table-properties" && properties.flag("display") === false) look.concealment = "hidden";
  if (properties.name !== "text-properties") return look;

  const line = properties.get("text-line-through-style") ?? properties.get("text-line-through-type");
  const [shift, display, ink] = [properties.get("text-position"), properties.get("display"), properties.get("color")];
  const font = properties.get("font-family") ?? properties.get("font-name");
  if (line) look.isStruck = line !== "none";
  if (shift)
    look.position = positionOf(
      shift.startsWith("super") ? 33 : shift.startsWith("sub") ? -33 : Number.parseFloat(shift) || 0,
      minShift,
    );
  if (display) look.concealment = display === "none" ? "hidden" : undefined;
  if (72 * (inchesOf(properties.get("font-size")) ?? 1) <= maxUnseenPoints) look.concealment = "hidden";
  if (ink) look.ink = hexColour(ink);
  if (properties.flag("use-window-font-color") || properties.flag("text-outline")) look.ink = undefined;
  // A font that is declared twice gets a number, as in "Symbol1".
  if (font) look.symbolFont = symbolFontOf(font.replaceAll("'", "").replace(/(?<=[a-z])\d$/, ""));
  return look;
}
