import { black, type Colour, white } from "../../../writer/colour.ts";
import { type CellStyle, cellStyleOf, usualColour } from "../cells.ts";
import type { Theme } from "../drawing/theme.ts";
import { hexColour, type Look, maxUnseenPoints } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import { symbolFontOf } from "../symbols.ts";

const themeNames = ["lt1", "dk1", "lt2", "dk2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6"];
const positions = new Map<string | undefined, Look["position"]>([
  ["superscript", "raised"],
  ["subscript", "lowered"],
]);

/** The styles that cells refer to by number. */
export class CellStyles {
  readonly #theme: Theme;
  readonly #startsIn1904: boolean;
  readonly #lists: Record<"cellXfs" | "fonts" | "fills" | "dxfs" | "indexedColors", XmlElement[]>;
  readonly #codes: Map<number | undefined, string | undefined>;
  readonly #styles = new Map<number, CellStyle>();

  constructor(sheet: XmlElement | undefined, theme: Theme, startsIn1904: boolean) {
    const list = (name: string, within = sheet): XmlElement[] => within?.child(name)?.children ?? [];
    this.#theme = theme;
    this.#startsIn1904 = startsIn1904;
    this.#lists = {
      cellXfs: list("cellXfs"),
      fonts: list("fonts"),
      fills: list("fills"),
      dxfs: list("dxfs"),
      indexedColors: sheet?.child("colors")?.child("indexedColors")?.children ?? [],
    };
    this.#codes = new Map(list("numFmts").map((format) => [format.number("numFmtId"), format.get("formatCode")]));
  }

  get(index: number): CellStyle {
    const known = this.#styles.get(index);
    if (known) return known;
    const { cellXfs, fonts, fills } = this.#lists;
    const idOf = (name: string): number => cellXfs[index]?.number(name) ?? 0;
    const format = { id: idOf("numFmtId"), code: this.#codes.get(idOf("numFmtId")) };
    const look = { ...this.lookOf(fonts[idOf("fontId")]), ground: this.#groundOf(fills[idOf("fillId")]) };
    const style = cellStyleOf(look, format, this.#startsIn1904);
    this.#styles.set(index, style);
    return style;
  }

  /** Whether a conditional rule does more to a cell than colour it. */
  changesText(rule: XmlElement): boolean {
    const format = rule.child("dxf") ?? this.#lists.dxfs[rule.number("dxfId") ?? -1];
    return Boolean(format?.child("numFmt") ?? this.lookOf(format?.child("font")).isStruck);
  }

  /** Of a font, or of a run's properties, which replace all of the cell's font. */
  lookOf(font: XmlElement | undefined): Look {
    const [strike, colour] = [font?.child("strike"), font?.child("color")];
    return {
      isStruck: strike && (strike.flag("val") ?? true),
      position: positions.get(font?.child("vertAlign")?.get("val")),
      concealment: (font?.child("sz")?.number("val") ?? Infinity) <= maxUnseenPoints ? "hidden" : undefined,
      ink: !colour || colour.flag("auto") ? black : this.#colourOf(colour),
      symbolFont: symbolFontOf((font?.child("name") ?? font?.child("rFont"))?.get("val")),
    };
  }

  #groundOf(fill: XmlElement | undefined): Colour | undefined {
    const pattern = fill?.child("patternFill");
    const type = pattern?.get("patternType") ?? (fill?.child("gradientFill") ? "gradient" : "none");
    return type === "none" ? white : type === "solid" ? this.#colourOf(pattern?.child("fgColor")) : undefined;
  }

  #colourOf(colour: XmlElement | undefined): Colour | undefined {
    if (!colour || colour.number("tint")) return undefined;
    const [themed, indexed] = [colour.number("theme"), colour.number("indexed")];
    if (themed !== undefined) return this.#theme.named(themeNames[themed]);
    if (indexed === undefined) return hexColour(colour.get("rgb"));
    return hexColour(this.#lists.indexedColors[indexed]?.get("rgb")) ?? usualColour(indexed);
  }
}
