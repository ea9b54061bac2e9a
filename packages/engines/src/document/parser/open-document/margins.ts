import type { XmlElement } from "../package/element.ts";
import type { Styles } from "./styles.ts";

const codes = new Map(
  Object.entries({
    s: " ",
    tab: " ",
    "line-break": "\n",
    "page-number": "&P",
    "page-count": "&N",
    "sheet-name": "&A",
    "file-name": "&F",
    title: "&F",
    date: "&D",
    time: "&T",
  }),
);

/** A sheet's headers or footers, in Excel's codes. */
export function marginsOf(table: XmlElement, kind: "header" | "footer", styles: Styles): string[] {
  const master = styles.get("master-page", styles.property("table", table.get("style-name"), "master-page-name"));
  if (!master || master.child(kind)?.flag("display") === false) return [];
  function coded(node: XmlElement | string): string {
    if (typeof node === "string") return node.replaceAll("&", "&&").replace(/\s+/g, " ");
    const text = codes.get(node.name) ?? node.nodes.map(coded).join("");
    if (node.name === "p") return `&C${text}`;
    return styles.lookOf("text", node.get("style-name"))?.isStruck ? `&S${text}&S` : text;
  }
  return master.children
    .filter((margin) => margin.name.startsWith(kind) && margin.flag("display") !== false)
    .map(coded);
}
