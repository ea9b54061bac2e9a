import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { type Role, roleVisitor, Styles } from "./docx-styles.ts";
import { pictures, writeAttached } from "./drawings.ts";
import { despiteDamage, Package, type Relation, targetOf, targetsOf } from "./package.ts";
import { together, type Visitor } from "./xml.ts";

export async function parseDocx(input: Input, output: Output): Promise<void> {
  const zip = await Package.open(input);
  const main = await zip.mainPart();
  const partsOf = (...types: string[]): string[] => targetsOf(main.relations, ...types);

  const styles = new Styles();
  await despiteDamage("The document's formatting", output, async () => {
    for (const name of partsOf("styles")) await zip.visit(name, styles.stylesVisitor());
    for (const name of partsOf("numbering")) await zip.visit(name, styles.numberingVisitor());
  });

  async function write(name: string): Promise<void> {
    const relations = await zip.relationsOf(name);
    const visitors = [paragraphs(styles, output), runs(relations, output), notes(output), fields(output)];
    await zip.visit(name, together(...visitors, pictures(relations, output)));
    await writeAttached(zip, relations, output);
  }

  for (const name of partsOf("header")) await despiteDamage("A header", output, () => write(name));
  await write(main.name);
  for (const name of partsOf("footnotes", "endnotes", "comments", "footer")) {
    await despiteDamage("A note or footer", output, () => write(name));
  }
}

function paragraphs(styles: Styles, output: Output): Visitor {
  let own: Role = {};
  const spans: number[] = [];
  const takeRole = (): void => {
    const role = styles.resolve(own);
    const marker = styles.nextMarker(role);
    if (role.headingLevel) output.heading(role.headingLevel, marker);
    else if (marker) output.item(role.depth ?? 0, marker);
  };
  return together(
    roleVisitor(() => own),
    {
      skip: ["tblPrChange", "tcPrChange", "trPrChange"],
      open: {
        p: () => (own = {}),
        txbxContent: () => output.endParagraph(),
        tbl: () => output.startTable(),
        tc: () => spans.push(1),
        gridSpan: ({ val }) => spans.splice(-1, 1, Number(val) || 1),
        gridBefore: ({ val }) => output.endCell({ columnSpan: Number(val) }),
      },
      close: {
        pPr: (parents) => parents.at(-1) === "p" && takeRole(),
        p: () => output.endParagraph({ isLast: true }),
        tc: () => output.endCell({ columnSpan: spans.pop() }),
        tr: () => output.endRow(),
        tbl: () => output.endTable(),
      },
    },
  );
}

/** Tracked changes read as if accepted. */
function runs(relations: Relation[], output: Output): Visitor {
  let address = "";
  return {
    skip: ["del", "moveFrom", "tabs", "rt"],
    open: {
      tab: () => output.text("\t"),
      ptab: () => output.text("\t"),
      br: () => output.text("\n"),
      cr: () => output.text("\n"),
      noBreakHyphen: () => output.text("-"),
      hyperlink: ({ id }) => {
        address = targetOf(relations, id);
      },
      // An equation's fractions and powers.
      num: () => output.text("("),
      den: () => output.text("/("),
      sup: () => output.text("^("),
      sub: () => output.text("_("),
    },
    close: {
      hyperlink: () => (address = ""),
      ...Object.fromEntries(["num", "den", "sup", "sub"].map((name) => [name, () => output.text(")")])),
    },
    text: (text, parents) => parents.at(-1) === "t" && output.text(text, { link: address }),
  };
}

/** Footnotes, endnotes and comments all become Markdown's footnotes. */
function notes(output: Output): Visitor {
  const open: Visitor["open"] = {};
  for (const [element, label] of Object.entries({ footnote: "", endnote: "end", comment: "comment" })) {
    open[`${element}Reference`] = ({ id }) => output.add([{ type: "noteMark", label: label + id }]);
    // One with a type is only the rule above the notes.
    open[element] = ({ id, type = "normal", author }) =>
      type === "normal" &&
      output.add([{ type: "noteStart", label: label + id }, { text: author ? `${author}: ` : "" }]);
  }
  return { open };
}

/** The old form controls keep their values outside the text. */
function fields(output: Output): Visitor {
  let [value, choices] = ["0", [] as string[]];
  const set = ({ val = "1" }: { val?: string }): string => (value = val);
  return {
    open: {
      ffData: () => ([value, choices] = ["0", []]),
      default: set,
      checked: set,
      result: set,
      listEntry: ({ val = "" }) => choices.push(val),
    },
    close: {
      checkBox: () => output.text(/^(1|true|on)$/.test(value) ? "[x] " : "[ ] "),
      ddList: () => output.text(choices[Number(value)] ?? ""),
    },
  };
}
