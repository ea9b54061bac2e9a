import type { Part } from "../package/part.ts";
import { startTag } from "../package/xml.ts";

const sectionTags = startTag("(?:headerReference|footerReference|titlePg|evenAndOddHeaders)");

/**
 * The names of the headers and footers that no page shows. Word keeps those for first and even pages when they are
 * switched off. Sections say so only after their text, so this looks ahead.
 */
export function unusedMarginsOf(main: Part): Set<string> {
  if (main.related("header", "footer").length === 0) return new Set();
  const tags = [main, ...main.related("settings").filter(({ exists }) => exists)]
    .flatMap((part) => [...part.pieces({ isCounted: false }).flatMap((piece) => piece.match(sectionTags) ?? [])])
    .map((tag) => main.parse([tag.replace(/\/?>$/, "/>")]));
  const isOn = (name: string): boolean => tags.some((tag) => tag.name === name && tag.flag("val") !== false);
  const offTypes = [!isOn("titlePg") && "first", !isOn("evenAndOddHeaders") && "even"];
  const { off = [], on = [] } = Object.groupBy(tags, (tag) =>
    offTypes.includes(tag.get("type") ?? "") ? "off" : "on",
  );
  const namesOf = (references: typeof tags): Set<string> =>
    new Set(references.map((reference) => main.linked(reference.get("id")).name));
  return namesOf(off).difference(namesOf(on));
}
