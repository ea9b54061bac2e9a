import type { XmlElement } from "../package/element.ts";
import { accented, command, inRow, isAccent, matrix, root, scripts, symbols, words } from "./latex.ts";

/** An equation of a web page's, or of OpenDocument's. */
export function mathMlToLatex(element: XmlElement): string {
  const { name, children } = element;
  if (name === "semantics") {
    const source = element.all("annotation").find((note) => /(?:^|-)(?:la)?tex$/i.test(note.get("encoding") ?? ""));
    return source?.text ?? (children[0] ? mathMlToLatex(children[0]) : "");
  }
  if (/^m[ino]$/.test(name)) return symbols(element.text.trim());
  if (name === "mtext" || name === "ms") return words(element.text);
  if (name === "mtable") return matrix(children.map((row) => row.children.map(mathMlToLatex)));

  const parts = children.map(mathMlToLatex);
  const [first = "", second = "", third = ""] = parts;
  const sign = children[1]?.text ?? "";
  switch (name) {
    case "mfrac":
      return element.number("linethickness") === 0 ? `{${first} \\atop ${second}}` : command("frac", first, second);
    case "msqrt":
      return root(inRow(parts), "");
    case "mroot":
      return root(first, second);
    case "msup":
      return scripts(first, "", second);
    case "msub":
    case "msubsup":
    case "munderover":
      return scripts(first, second, third);
    case "mover":
      return isAccent(sign) ? accented(first, sign, "overset") : command("overset", second, first);
    case "munder":
      return isAccent(sign) ? accented(first, sign, "underset") : scripts(first, second, "");
    case "mmultiscripts": {
      const split = children.findIndex((child) => child.name === "mprescripts");
      const before = split < 0 ? "" : scripts("", parts[split + 1] ?? "", parts[split + 2] ?? "");
      return inRow([before, split === 1 ? first : scripts(first, second, third)]);
    }
    case "mfenced":
      return (
        symbols(element.get("open") ?? "(") +
        parts.join(element.get("separators")?.charAt(0) ?? ",") +
        symbols(element.get("close") ?? ")")
      );
    case "menclose":
      return command(/strike/.test(element.get("notation") ?? "") ? "cancel" : "boxed", inRow(parts));
    case "mspace":
      return " ";
    case "mphantom":
    case "annotation":
    case "annotation-xml":
      return "";
    default:
      return children.length > 0 ? inRow(parts) : symbols(element.text.trim());
  }
}
