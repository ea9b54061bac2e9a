import { type Colour, white } from "../../../writer/colour.ts";
import { Theme } from "../drawing/theme.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { groundOf, type Shape, silent } from "../shapes.ts";
import { type Inheritance, placeholderOf, shapesIn } from "./shapes.ts";

/** What a slide takes from its layout and its master. */
interface Design extends Inheritance {
  theme: Theme;
  ground?: Colour;
  /** The shapes behind the slide's own. Their words are written only with the first slide that shows them. */
  backdrop: Shape[];
}

interface Template {
  part: Part;
  root: XmlElement;
  theme: Theme;
  placeholders: XmlElement[];
  backdrop: Shape[];
  /** A layout's master. */
  parent?: Template;
}

/** A master has only these kinds of placeholder. */
const masterTypes: Record<string, string> = {
  ctrTitle: "title",
  title: "title",
  dt: "dt",
  ftr: "ftr",
  sldNum: "sldNum",
};

/** Reads each layout and master once. */
export class Designs {
  readonly #output: Output;
  readonly #templates = new Map<string, Template>();

  constructor(output: Output) {
    this.#output = output;
  }

  of(part: Part, slide: XmlElement): Design {
    const layout = this.#template(part, "slideLayout");
    const master = layout?.parent;
    const names = slide.child("clrMapOvr")?.child("overrideClrMapping");
    const theme = names && master ? new Theme(master.part, names) : (layout?.theme ?? new Theme(part));
    const ground = [slide, layout?.root, master?.root].map((root) => root?.child("cSld")?.child("bg")).find(Boolean);
    const showsLayout = slide.flag("showMasterSp") !== false;
    const showsMaster = showsLayout && layout?.root.flag("showMasterSp") !== false;
    return {
      theme,
      ground: ground ? colourOfGround(ground, theme) : master ? theme.named("bg1") : white,
      backdrop: [showsMaster && master, showsLayout && layout].flatMap((shown) => (shown ? takeBackdrop(shown) : [])),
      ancestorsOf(placeholder) {
        const withType = (type: string) => (shape: XmlElement) => typeOf(placeholderOf(shape)) === type;
        const index = placeholder.get("idx");
        const inLayout =
          (index && layout?.placeholders.find((shape) => placeholderOf(shape)?.get("idx") === index)) ||
          layout?.placeholders.find(withType(typeOf(placeholder)));
        const type = typeOf(placeholder);
        const textStyle = { title: "titleStyle", body: "bodyStyle" }[type] ?? "otherStyle";
        const shapes = [inLayout, master?.placeholders.find(withType(type))].filter((shape) => shape !== undefined);
        return { shapes, textStyle: master?.root.child("txStyles")?.child(textStyle) };
      },
    };
  }

  #template(user: Part, type: "slideLayout" | "slideMaster"): Template | undefined {
    const [part] = user.related(type);
    if (!part?.exists) return undefined;
    const known = this.#templates.get(part.name);
    if (known) return known;
    const root = part.xml();
    const parent = type === "slideLayout" ? this.#template(part, "slideMaster") : undefined;
    const names = root.child("clrMap") ?? root.child("clrMapOvr")?.child("overrideClrMapping");
    const theme = parent && !names ? parent.theme : new Theme(parent?.part ?? part, names);
    const placeholders = root.findAll("sp").filter(placeholderOf);
    const backdrop = shapesIn(root, { part, theme, output: this.#output });
    const template = { part, root, theme, placeholders, backdrop, parent };
    this.#templates.set(part.name, template);
    return template;
  }
}

function takeBackdrop(template: Template): Shape[] {
  const { backdrop } = template;
  template.backdrop = backdrop.map(silent);
  return backdrop;
}

function typeOf(placeholder: XmlElement | undefined): string {
  const type = placeholder?.get("type") ?? "";
  return (Object.hasOwn(masterTypes, type) && masterTypes[type]) || "body";
}

/** Of the theme's grounds, only the first is sure to be of one colour. */
function colourOfGround(ground: XmlElement, theme: Theme): Colour | undefined {
  const reference = ground.child("bgRef");
  if (reference) return reference.get("idx") === "1001" ? theme.colourIn(reference) : undefined;
  return groundOf(theme.fillIn(ground.child("bgPr")) ?? "mixed", white);
}
