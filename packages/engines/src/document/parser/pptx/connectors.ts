import type { Connector } from "../connectors.ts";
import { contentOf } from "../drawing/text.ts";
import type { XmlElement } from "../package/element.ts";

/** Those that are shown, also in groups. */
export function connectorsIn(group: XmlElement): Connector[] {
  return contentOf(group).flatMap((child) => {
    const identity = child.child("nvCxnSpPr") ?? child.child("nvGrpSpPr");
    if (identity?.child("cNvPr")?.flag("hidden")) return [];
    if (child.name !== "cxnSp") return /^(?:cSld|spTree|grpSp)$/.test(child.name) ? connectorsIn(child) : [];
    const [from, to] = ["stCxn", "endCxn"].map((end) => identity?.find(end)?.get("id"));
    const points = (end: string): boolean => /^(?:triangle|arrow|stealth)$/.test(child.find(end)?.get("type") ?? "");
    return { from, to, pointsBack: points("headEnd"), pointsOn: points("tailEnd") };
  });
}
