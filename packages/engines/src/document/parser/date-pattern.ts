import { tokenize } from "numfmt";

type Token = ReturnType<typeof tokenize>[number];

/** A part of a date or a time, with the text that follows it. */
interface Field {
  kind: "year" | "month" | "day" | "weekday" | "time" | "start";
  code: string;
  after: string;
}

const unseen = /^(?:LOCALE|COLOR|CONDITION|CALENDAR|DBNUM|NATNUM|MODIFIER|FILL|SKIP)$/;
/** One with no calendar or digits of its own. The system's formats would replace the whole pattern. */
const language = /^\[\$-(?!f[48]00|x-)(?:[\da-f]{1,4}|[a-z-]+)\]$/i;
/** What only names the field before it, or joins it to the next. */
const unit = /^(?:[年月日号時时点分秒년월일시분초]|(?:st|nd|rd|th)\b)/;
const joint = /^[\s\p{P}]*(?:del?|of|h)?[\s\p{P}]*$/u;

/** A format has a section for each range of values. */
export function sectionsOf(pattern: string): Token[][] {
  const sections: Token[][] = [[]];
  for (const token of tokenize(pattern)) {
    if (token.type === "BREAK") sections.push([]);
    else sections.at(-1)?.push(token);
  }
  return sections;
}

export function literal(text: string): string {
  return text && `"${text.replaceAll('"', '"\\""')}"`;
}

/**
 * A section with its date in ISO 8601, and its words and its weekday in their places. Nothing for one that shows no
 * date: a time, a weekday, or a count such as "3 days 4 hours", whose value is a day in 1900 only by accident.
 */
export function isoPatternOf(section: Token[]): ((hasFraction: boolean) => string) | undefined {
  const fields = fieldsOf(section);
  const has = (wanted: Field["kind"]): boolean => fields.some(({ kind }) => kind === wanted);
  if (!has("month") || !(has("day") || has("year"))) return undefined;
  const fraction = fields.find(({ code }) => code.includes("."))?.code.replace(/^s+/, "") ?? "";
  const [firstDate, firstTime] = [fields.find(isOfDate), fields.find(({ kind }) => kind === "time")];
  const pieces: (string | undefined)[] = [];
  for (const [at, field] of fields.entries()) {
    const { kind, code } = field;
    const next = fields[at + 1];
    const isKept = kind === "start" || kind === "weekday";
    const after = isKept ? field.after : field.after.replace(unit, "");
    const isInDate = isOfDate(field) && next !== undefined && isOfDate(next);
    if (isInDate && !joint.test(after)) return undefined;
    const isJoint = isInDate || (kind === "time" && next?.kind === "time" && joint.test(after));
    pieces.push(isKept ? code : field === firstDate ? undefined : field === firstTime ? `hh:mm:ss${fraction}` : "");
    if (!isJoint) pieces.push(literal(after || (next && kind !== "start" ? " " : "")));
  }
  const withDate = (date: string): string => pieces.map((piece) => piece ?? date).join("");
  const plain = withDate(has("day") || firstTime ? "yyyy-mm-dd" : "yyyy-mm");
  const timed = has("day") && !firstTime ? withDate("yyyy-mm-dd hh:mm:ss") : plain;
  return (hasFraction) => (hasFraction ? timed : plain);
}

function isOfDate({ kind }: Field): boolean {
  return kind === "year" || kind === "month" || kind === "day";
}

function fieldsOf(section: Token[]): Field[] {
  let last: Field = { kind: "start", code: section.find(({ raw }) => language.test(raw))?.raw ?? "", after: "" };
  const fields = [last];
  for (const { type, raw, value } of section) {
    if (type === "DATETIME" || type === "AMPM") {
      const code = raw.toLowerCase();
      last = { kind: kindOf(code), code, after: "" };
      fields.push(last);
    } else if (type === "ZERO" && last.code.startsWith("s")) {
      last.code += `${last.after}0`;
      last.after = "";
    } else if (!unseen.test(type)) last.after += type === "STRING" || type === "ESCAPED" ? value : raw;
  }
  // "m" counts minutes after hours or before seconds.
  for (const [at, field] of fields.entries()) {
    const isByTime = fields[at - 1]?.code.startsWith("h") || fields[at + 1]?.code.startsWith("s");
    if (isByTime && /^mm?$/.test(field.code)) field.kind = "time";
  }
  return fields;
}

function kindOf(code: string): Field["kind"] {
  if (/^(?:ddd|aaa)/.test(code)) return "weekday";
  return /^[yegb]/.test(code) ? "year" : code.startsWith("m") ? "month" : code.startsWith("d") ? "day" : "time";
}
