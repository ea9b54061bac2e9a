import type { XmlElement } from "../package/element.ts";
import { accented, command, inRow, matrix, root, scripts, symbols, words } from "./latex.ts";

/** An equation of Word's, PowerPoint's or Excel's. RTF has the same elements, with their values as text. */
export function officeMathToLatex(element: XmlElement): string {
  const part = (name: string): string => {
    const child = element.child(name);
    return child ? officeMathToLatex(child) : "";
  };
  const setting = (name: string): string | undefined => {
    const property = element.child(`${element.name}Pr`)?.child(name);
    return property && (property.get("val") ?? property.text.trim());
  };
  const isOn = (name: string): boolean => !/^(?:0|false|off)$/.test(setting(name) ?? "off");
  const parts = (of: XmlElement): string[] => of.all("e").map(officeMathToLatex);

  switch (element.name) {
    case "r": {
      const text = element.nodes
        .map((node) => (typeof node === "string" ? node.trim() : /^(t|delText)$/.test(node.name) ? node.text : ""))
        .join("");
      const latex = isOn("nor") ? words(text) : symbols(text);
      return element.find("del") ? command("cancel", latex) : latex;
    }
    case "f":
      if (setting("type") === "noBar") return `{${part("num")} \\atop ${part("den")}}`;
      return command("frac", part("num"), part("den"));
    case "rad":
      return root(part("e"), isOn("degHide") ? "" : part("deg"));
    case "sSup":
    case "sSub":
    case "sSubSup":
      return scripts(part("e"), part("sub"), part("sup"));
    case "sPre":
      return `${scripts("", part("sub"), part("sup"))}{${part("e")}}`;
    case "nary":
      return `${scripts(symbols(setting("chr") || "∫"), isOn("subHide") ? "" : part("sub"), isOn("supHide") ? "" : part("sup"))}{${part("e")}}`;
    case "d":
      return (
        symbols(setting("begChr") ?? "(") +
        parts(element).join(symbols(setting("sepChr") ?? "|")) +
        symbols(setting("endChr") ?? ")")
      );
    case "func":
      return `${part("fName").trim()}{${part("e")}}`;
    case "limLow":
      return scripts(part("e"), part("lim"), "");
    case "limUpp":
      return command("overset", part("lim"), part("e"));
    case "acc":
      return accented(part("e"), setting("chr") || "^", "overset");
    case "bar":
      return command(setting("pos") === "top" ? "overline" : "underline", part("e"));
    case "groupChr":
      return accented(part("e"), setting("chr") || "⏟", setting("pos") === "top" ? "overset" : "underset");
    case "borderBox":
      return command(["strikeH", "strikeBLTR", "strikeTLBR"].some(isOn) ? "cancel" : "boxed", part("e"));
    case "del":
      return command("cancel", inRow(element.children.map(officeMathToLatex)));
    case "m":
      return matrix(element.all("mr").map(parts));
    case "eqArr":
      return matrix(parts(element).map((line) => [line.replaceAll("\\&", "&")]));
    case "oMathPara":
      return element.all("oMath").map(officeMathToLatex).join(" \\\\ ");
    default:
      if (/(?:Pr|Pict)$/.test(element.name)) return "";
      return inRow(
        element.nodes.map((node) => (typeof node === "string" ? symbols(node.trim()) : officeMathToLatex(node))),
      );
  }
}
