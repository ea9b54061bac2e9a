import { asideLook, hidden, inserted, type Look, marksOf, shown, struck } from "../look.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { isShape, writeShape } from "./frames.ts";
import { type List, Lists, nextMarker } from "./lists.ts";
import type { Styles } from "./styles.ts";
import { writeTable } from "./tables.ts";

const unseen = new Set([
  "note-citation",
  "page-number",
  "page-count",
  "number",
  "binary-data",
  "scripts",
  "event-listeners",
  "dde-links",
  "notes",
  "content-validations",
]);
const characters = new Map(Object.entries({ s: " ", tab: "\t", "line-break": "\n" }));
const controls = new Set(["text", "textarea", "combobox", "formatted-text"]);

/** Paragraphs, lists and tables, which texts, sheets, slides and drawings share. */
export class Text {
  readonly part: Part;
  readonly styles: Styles;
  readonly output: Output;
  isInMargin = false;
  /** Whether something is drawn on this page that text may lie over, so that its ground is not known. */
  hasBackdrop = false;
  readonly #lists: Lists;
  /** Tracked changes by their ids. A deletion holds the text that it took out. */
  readonly #changes = new Map<string | undefined, XmlElement>();
  /** Those whose start has been passed, and not their end. */
  readonly #openChanges = new Map<string | undefined, Look>();
  #deferred: (() => void)[] = [];

  constructor(part: Part, styles: Styles, output: Output) {
    this.part = part;
    this.styles = styles;
    this.output = output;
    this.#lists = new Lists(styles);
  }

  write(blocks: Iterable<XmlElement>, look: Look, list?: List): void {
    for (const block of blocks) {
      const { name } = block;
      if (name === "p" || name === "h") this.#writeParagraph(block, look);
      else if (name === "list") this.#writeList(block, look, this.#lists.enter(block, list));
      else if (name === "table")
        writeTable(block, this, { ...look, ...this.styles.lookOf("table", block.get("style-name")) });
      else if (name === "tracked-changes")
        for (const region of block.all("changed-region")) this.#changes.set(region.get("id"), region);
      else if (name === "forms") this.#writeControls(block);
      else if (name === "change") this.write(this.#deletedBy(block), { ...look, ...struck });
      else if (isShape(block) && !block.get("anchor-type")) {
        writeShape(block, this, look);
        this.#endParagraph();
      } else if (name === "annotation" || name.startsWith("change-") || name === "soft-page-break" || isShape(block)) {
        this.#writeInline([block], look);
        this.#endParagraph();
      } else if (name === "section") {
        this.write(block.stream(), {
          ...look,
          ...this.styles.lookOf("section", block.get("style-name")),
          ...(block.get("display") === "none" && hidden),
        });
      } else if (!unseen.has(name)) this.write(block.stream(), look);
    }
  }

  /** For what a paragraph holds and cannot have in its line. */
  defer(write: () => void): void {
    this.#deferred.push(write);
  }

  #writeList(element: XmlElement, look: Look, list: List): void {
    for (const item of element.stream()) {
      // An item is counted at its first paragraph: one that holds only a deeper list has no number.
      let isCounted = item.name !== "list-item";
      for (const block of item.stream()) {
        if (block.name !== "p" && block.name !== "h") this.write([block], look, list);
        else {
          this.#writeParagraph(
            block,
            look,
            isCounted ? undefined : { depth: list.depth, marker: nextMarker(list, item.number("start-value")) },
          );
          isCounted = true;
        }
      }
    }
  }

  #writeParagraph(paragraph: XmlElement, outer: Look, item?: { depth: number; marker: string }): void {
    const level = paragraph.number("outline-level") ?? 1;
    if (paragraph.name === "h")
      this.output.heading(level, item?.marker.replace(/^-$/, "") ?? this.#lists.nextHeadingMarker(paragraph, level));
    else if (item?.marker) this.output.item(item.depth, item.marker);
    const isHidden = paragraph.child("hidden-paragraph")?.flag("is-hidden");
    const look = {
      ...outer,
      ...(this.hasBackdrop && { ground: undefined }),
      ...this.styles.lookOf("paragraph", paragraph.get("style-name")),
    };
    this.#writeInline(paragraph.nodes, {
      ...look,
      concealment: isHidden ? "hidden" : (outer.concealment ?? look.concealment),
    });
    this.#endParagraph();
  }

  #endParagraph(): void {
    this.output.endParagraph({ isLast: true });
    for (const write of this.#deferred.splice(0)) write();
  }

  #writeInline(nodes: readonly (XmlElement | string)[], given: Look): void {
    const { output } = this;
    for (const node of nodes) {
      const look: Look =
        this.#openChanges.size > 0 ? Object.assign({ ...given }, ...this.#openChanges.values()) : given;
      if (typeof node === "string") {
        output.add([shown(node.replace(/[ \t\r\n]+/g, " "), look)]);
        continue;
      }
      const { name } = node;
      if (name === "span")
        this.#writeInline(node.nodes, { ...given, ...this.styles.lookOf("text", node.get("style-name")) });
      else if (characters.has(name)) output.text(characters.get(name) ?? "", marksOf(look));
      else if (name === "ruby-text") output.add([shown(`(${node.text})`, look)]);
      else if (name === "a") this.#writeInline(node.nodes, { ...given, link: node.get("href") });
      else if (name === "note" || name === "annotation")
        this.#writeWithin(
          node.child("note-body")?.children ?? node.children,
          asideLook(name === "note" ? "Note" : "Comment", look),
          " ",
        );
      else if (name === "change") this.#writeWithin(this.#deletedBy(node), { ...look, ...struck }, "");
      else if (name === "fieldmark" && node.get("type")?.endsWith("FORMCHECKBOX"))
        output.add([{ type: "checkbox", isChecked: isTicked(node), marks: marksOf(look) }]);
      else if (name === "change-start") this.#startChange(node.get("change-id"));
      else if (name === "change-end") this.#openChanges.delete(node.get("change-id"));
      else if (name === "soft-page-break") this.hasBackdrop = false;
      else if (name === "hidden-text")
        output.add([
          shown(node.text || (node.get("string-value") ?? ""), node.flag("is-hidden") ? { ...look, ...hidden } : look),
        ]);
      else if (isShape(node))
        writeShape(node, this, {
          ...look,
          ink: undefined,
          ground: undefined,
          position: undefined,
          symbolFont: undefined,
        });
      else if (!unseen.has(name)) this.#writeInline(node.nodes, given);
    }
  }

  /** The paragraphs of a note or a deletion, which stand inside another. */
  #writeWithin(blocks: XmlElement[], look: Look, edge: string): void {
    this.output.text(edge);
    for (const [at, paragraph] of blocks.flatMap(paragraphsIn).entries()) {
      if (at > 0) this.output.text(edge || "\n", marksOf(look));
      this.#writeInline(paragraph.nodes, look);
    }
    this.output.text(edge);
  }

  #startChange(id: string | undefined): void {
    const change = this.#changes.get(id);
    if (change?.child("insertion")) this.#openChanges.set(id, inserted);
    else if (change?.child("deletion")) this.#openChanges.set(id, struck);
  }

  /** Each is given once, since a deletion may hold its own mark. */
  #deletedBy(mark: XmlElement): XmlElement[] {
    const deletion = this.#changes.get(mark.get("change-id"))?.child("deletion");
    this.#changes.delete(mark.get("change-id"));
    return deletion?.children.filter(({ name }) => name !== "change-info") ?? [];
  }

  #writeControls(form: XmlElement): void {
    for (const control of form.children) {
      const [name = "", value] = [control.get("name"), control.get("current-value")];
      if (control.name === "checkbox" || control.name === "radio") {
        const isChecked = control.get("current-state") === "checked" || control.flag("current-selected") === true;
        this.output.paragraph([{ type: "checkbox", isChecked }, { text: ` ${control.get("label") ?? name}` }]);
      } else if (controls.has(control.name) && value) this.output.paragraph(`${name}: ${value}`);
      else this.#writeControls(control);
    }
  }
}

function paragraphsIn(block: XmlElement): XmlElement[] {
  return block.name === "p" || block.name === "h" ? [block] : block.children.flatMap(paragraphsIn);
}

/** Of a box that came from one of Word's forms. */
function isTicked(field: XmlElement): boolean {
  return field.children.some((setting) => setting.get("name") === "Checkbox_Checked" && setting.flag("value"));
}
