import { needsPassword } from "../faults.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { minScanSquareInches } from "./drawings.ts";
import { type ListStyles, listStyles, lists } from "./open-document-lists.ts";
import { tables } from "./open-document-tables.ts";
import { despiteDamage, Package } from "./package.ts";
import { type Attributes, together, type Visitor } from "./xml.ts";

const inchesPer: Record<string, number> = { in: 1, cm: 1 / 2.54, mm: 1 / 25.4, pt: 1 / 72 };

/** Texts, spreadsheets, presentations and drawings share one vocabulary. */
export async function parseOpenDocument(input: Input, output: Output): Promise<void> {
  const zip = await Package.open(input);
  const objects: string[] = [];
  await despiteDamage("The list of the document's parts", output, () =>
    zip.visit("META-INF/manifest.xml", {
      open: {
        "encryption-data": () => {
          throw needsPassword();
        },
        "file-entry": ({ "full-path": name = "" }) => name.endsWith("/content.xml") && objects.push(name),
      },
    }),
  );

  const styles: ListStyles = new Map();
  const content = (): Visitor =>
    together(listStyles(styles), paragraphs(output), lists(styles, output), tables(output), frames(output));
  if (zip.has("styles.xml"))
    await despiteDamage("The formatting", output, () => zip.visit("styles.xml", listStyles(styles)));

  const pages = new Pages(output);
  await zip
    .visit("content.xml", pages.around(content()))
    .finally(() => pages.count > 0 && output.wantedPages(pages.count));
  // Charts keep a table of their values. A text's headers and footers are among its styles.
  for (const name of pages.count === 0 && zip.has("styles.xml") ? [...objects, "styles.xml"] : objects) {
    await despiteDamage("A part of the document", output, () => zip.visit(name, content()));
  }
}

/** Slides and sheets all stand in one part, so those past the limit are counted and passed over. */
class Pages {
  count = 0;
  readonly #output: Output;

  constructor(output: Output) {
    this.#output = output;
  }

  around(visitor: Visitor): Visitor {
    const { first, last } = this.#output.pages;
    const isWanted = (): boolean => this.count === 0 || (this.count >= first && this.count <= last);
    const ifWanted =
      <Args extends unknown[]>(handle?: (...args: Args) => void) =>
      (...args: Args): unknown => {
        return isWanted() && handle?.(...args);
      };
    const guard = <Args extends unknown[]>(handlers: Record<string, (...args: Args) => void> = {}) =>
      Object.fromEntries(Object.entries(handlers).map(([name, handle]) => [name, ifWanted(handle)]));
    const start = (title: string): void => {
      this.count++;
      if (!isWanted()) return;
      this.#output.startPage(this.count, title);
    };
    const counting: Visitor["open"] = {
      page: () => start(`Slide ${this.count + 1}`),
      table: ({ name = "" }, parents) => parents.at(-1) === "spreadsheet" && start(name),
    };
    const { open, close, text, skip } = visitor;
    return together({ open: counting }, { open: guard(open), close: guard(close), text: ifWanted(text), skip });
  }
}

function paragraphs(output: Output): Visitor {
  let address: string | undefined;
  let owesNotesTitle = false;
  /** A note or a comment stands inside the paragraph that it belongs to. */
  const isAside = (parents: readonly string[]): boolean => parents.includes("note") || parents.includes("annotation");
  const end = (parents: readonly string[]): void =>
    isAside(parents) ? output.text(" ") : output.endParagraph({ isLast: true });
  return {
    skip: ["tracked-changes", "note-citation", "page-number", "page-count", "binary-data", "scripts", "ruby-text"],
    open: {
      h: ({ "outline-level": level }) => output.heading(Number(level) || 1),
      s: () => output.text(" "),
      tab: () => output.text("\t"),
      "line-break": () => output.text("\n"),
      a: ({ href = "" }, parents) => {
        address = parents.includes("p") && /^\w+:/.test(href) ? href : undefined;
      },
      note: () => output.text(" "),
      annotation: () => output.text(" "),
      notes: () => (owesNotesTitle = true),
      checkbox: ({ name, label = name, "current-state": state }) =>
        output.paragraph(`[${state === "checked" ? "x" : " "}] ${label}`),
      ...Object.fromEntries(
        ["text", "textarea", "combobox", "formatted-text"].map((control) => [control, field(output)]),
      ),
    },
    close: {
      p: end,
      h: end,
      a: () => (address = undefined),
      note: () => output.text(" "),
      annotation: () => output.text(" "),
      notes: () => (owesNotesTitle = false),
    },
    text(text, parents) {
      const isProse = parents.some((name) => name === "p" || name === "h" || name === "math");
      if (!isProse || (parents.at(-2) === "annotation" && parents.at(-1) !== "p")) return;
      if (owesNotesTitle) output.paragraph("Speaker notes", 3);
      owesNotesTitle = false;
      output.text(text.replace(/[ \t\r\n]+/g, " "), {
        link: address,
        aside: parents.includes("note") ? "Note" : parents.includes("annotation") ? "Comment" : undefined,
      });
    },
  };
}

function field(output: Output): (control: Attributes) => void {
  return ({ name, "current-value": value }) => value && output.paragraph(`${name}: ${value}`);
}

function frames(output: Output): Visitor {
  let squareInches = 0;
  const inches = (length = ""): number => Number.parseFloat(length) * (inchesPer[length.slice(-2)] ?? 0);
  return {
    open: {
      frame: ({ width, height, class: role }) => {
        squareInches = inches(width) * inches(height);
        if (role === "title") output.heading(2);
      },
      image: ({ href = "" }) =>
        /^(Pictures|media)\/(?!TablePreview)/.test(href) &&
        output.picture({ name: href, role: squareInches >= minScanSquareInches ? "scan" : "figure" }),
      "object-ole": () =>
        output.lose("unreadContent", "The document holds embedded files or objects, which were not read."),
    },
  };
}
