import { format } from "numfmt";
import { isoPatternOf, literal, sectionsOf } from "../date-pattern.ts";
import type { XmlElement } from "../package/element.ts";
import type { Styles } from "./styles.ts";

const codes = new Map(
  Object.entries({ year: "yyyy", month: "mmm", day: "d", hours: "h", minutes: "mm", seconds: "ss", "am-pm": "AM/PM" }),
);
const millisecondsPerDay = 86_400_000;
const daysTo1970 = 25_569;
const patterns = new WeakMap<XmlElement, ReturnType<typeof isoPatternOf>>();

/** A cell's date in ISO 8601, with its format's words. Nothing where it shows only a part, such as the weekday. */
export function dateIn(date: string, cellStyle: string | undefined, styles: Styles): string | undefined {
  const name = styles.property("table-cell", cellStyle, "data-style-name");
  // A format with a section for text refers to its other sections.
  const style = styles.get("date-style", styles.get("text-style", name)?.child("map")?.get("apply-style-name") ?? name);
  const days = Date.parse(date.includes("T") ? `${date}Z` : date) / millisecondsPerDay + daysTo1970;
  if (!style || !/^\d{4}-/.test(date) || Number.isNaN(days)) return date.replace("T00:00:00", "").replace("T", " ");
  if (!patterns.has(style)) patterns.set(style, isoPatternOf(sectionsOf(patternOf(style)).flat()));
  const pattern = patterns.get(style)?.(!Number.isInteger(days));
  return pattern && format(pattern, days, { leap1900: false, nbsp: false, locale: style.get("language") }).trim();
}

/** As Excel would write it. */
function patternOf(style: XmlElement): string {
  const parts = style.children.map((part) => {
    if (part.name === "text") return literal(part.text);
    if (part.name === "day-of-week") return part.get("style") === "long" ? "dddd" : "ddd";
    const places = part.name === "seconds" ? Math.min(part.number("decimal-places") ?? 0, 3) : 0;
    return (codes.get(part.name) ?? "") + (places >= 1 ? `.${"0".repeat(places)}` : "");
  });
  // Excel has no code for these, so such a cell is given as it is shown.
  return (style.child("quarter") ?? style.child("week-of-year")) ? "" : parts.join('""');
}
