import { type Host, writeGraphic } from "../drawing/graphics.ts";
import { chosen } from "../drawing/text.ts";
import { drawnBy, type Field, linkIn, noteLabels, symbolIn, withAnchor } from "../fields.ts";
import { officeMathToLatex } from "../formula/office-math.ts";
import { type Look, marksOf, shown } from "../look.ts";
import type { XmlElement } from "../package/element.ts";
import { writeOldShape } from "./old-shapes.ts";
import { lookOf, type Styles, withHighlight } from "./styles.ts";

const characters = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));

/** Writes what is in a paragraph. */
export class Runs {
  readonly #host: Host;
  readonly #styles: Styles;
  readonly #changes: Map<string, Look>;
  readonly #fields: Field[] = [];

  constructor(host: Host, styles: Styles, changes: Map<string, Look>) {
    this.#host = host;
    this.#styles = styles;
    this.#changes = changes;
  }

  /** A run may undo what `look` says, and not what `imposed` does. */
  write(elements: XmlElement[], look: Look, imposed: Look): void {
    const { part, output } = this.#host;
    for (const element of elements) {
      const { name } = element;
      if (name === "r") this.#writeRun(element, look, imposed);
      else if (name.startsWith("oMath")) {
        output.add([{ type: "formula", latex: officeMathToLatex(element), marks: marksOf(over(look, imposed)) }]);
      } else if (name === "AlternateContent") this.write(chosen(element).children, look, imposed);
      else if (name === "hyperlink") {
        this.write(element.children, look, {
          ...imposed,
          link: withAnchor(part.address(element.get("id")), element.get("anchor")),
        });
      } else if (name === "fldSimple") {
        const instruction = element.get("instr") ?? "";
        if (!element.find("t")) output.add(drawnBy(instruction, over(look, imposed), output));
        this.write(element.children, look, { ...imposed, link: linkIn(instruction) ?? imposed.link });
      } else if (name.endsWith("Reference") || name === "ffData") this.#writeContent([element], look, look, imposed);
      else if (!name.endsWith("Pr")) this.write(element.children, look, { ...imposed, ...this.#changes.get(name) });
    }
  }

  #writeRun(run: XmlElement, outer: Look, imposed: Look): void {
    const own = run.child("rPr");
    const style = own?.child("rStyle")?.get("val");
    const styled = own
      ? withHighlight({ ...outer, ...(style && this.#styles.get(style).look), ...lookOf(own) })
      : withHighlight(outer);
    const link = imposed.link ?? this.#fields.at(-1)?.link;
    this.#writeContent(run.children, over(styled, { ...imposed, link }), outer, imposed);
  }

  #writeContent(elements: XmlElement[], look: Look, outer: Look, imposed: Look): void {
    const { output } = this.#host;
    // What is drawn has its own type, and may float over anything.
    const drawnLook = (): Look => ({
      isStruck: look.isStruck,
      isInserted: look.isInserted,
      concealment: look.concealment,
      link: look.link,
      ground: undefined,
    });
    for (const element of elements) {
      const { name } = element;
      const label = name.endsWith("Reference") ? noteLabels.get(name.replace("Reference", "")) : undefined;
      if (name === "t" || name === "delText") output.add([shown(element.text, look)]);
      else if (characters.has(name)) output.text(characters.get(name) ?? "", marksOf(look));
      else if (label !== undefined) {
        output.add([{ type: "noteMark", label: `${label}${element.get("id")}`, marks: marksOf(over({}, imposed)) }]);
      } else if (name === "sym" || name === "symEx") {
        output.add([symbolIn(element.get("font"), Number.parseInt(element.get("char") ?? "", 16), look, output)]);
      } else if (name === "instrText" || name === "delInstrText") {
        const field = this.#fields.at(-1);
        if (field) field.instruction += element.text;
      } else if (name === "fldChar") this.#markField(element, look);
      else if (name === "drawing") writeGraphic(element, this.#host, drawnLook());
      else if (name === "pict" || name === "object") writeOldShape(element, this.#host, drawnLook());
      else if (name === "ruby") {
        this.write(element.all("rubyBase"), outer, imposed);
        output.add([shown(`(${element.child("rt")?.text.trim() ?? ""})`, look)]);
      } else if (name === "AlternateContent") this.#writeContent(chosen(element).children, look, outer, imposed);
      else if (name === "ffData") this.#writeControl(element, look);
    }
  }

  #markField(mark: XmlElement, look: Look): void {
    const [type, field, { output }] = [mark.get("fldCharType"), this.#fields.at(-1), this.#host];
    if (type === "begin") this.#fields.push({ instruction: "", link: field?.link });
    else if (type === "separate" && field)
      Object.assign(field, { hasResult: true, link: linkIn(field.instruction) ?? field.link });
    else if (this.#fields.pop() && !field?.hasResult) output.add(drawnBy(field?.instruction ?? "", look, output));
    for (const control of mark.all("ffData")) this.#writeControl(control, look);
  }

  /** The old form controls keep their values outside the text. */
  #writeControl(control: XmlElement, look: Look): void {
    const { output } = this.#host;
    const [box, list] = [control.child("checkBox"), control.child("ddList")];
    const state = (box ?? list)?.child(box ? "checked" : "result") ?? (box ?? list)?.child("default");
    if (box)
      output.add([{ type: "checkbox", isChecked: state ? (state.flag("val") ?? true) : false, marks: marksOf(look) }]);
    else output.add([shown(list?.all("listEntry")[state?.number("val") ?? 0]?.get("val") ?? "", look)]);
  }
}

function over(look: Look, { isStruck, isInserted, concealment, link }: Look): Look {
  if (!(isStruck || isInserted || concealment || link)) return look;
  return {
    ...look,
    isStruck: isStruck || look.isStruck,
    isInserted,
    concealment: concealment ?? look.concealment,
    link,
  };
}
