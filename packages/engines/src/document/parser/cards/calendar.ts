import type { Output } from "../output.ts";
import { loseEmbedded } from "../pictures.ts";
import { timeOf, writeField } from "./fields.ts";
import { type Component, find, inWords, isEncoded, type Property, textOf } from "./lines.ts";
import { repetitionOf } from "./repetition.ts";

const kinds = new Map(Object.entries({ VEVENT: "Event", VTODO: "Task", VJOURNAL: "Note", VFREEBUSY: "Busy times" }));
/** What a message about an event is for. */
const methods = new Map(
  Object.entries({ REQUEST: "Invitation", CANCEL: "Cancelled", REPLY: "Reply", COUNTER: "Proposed change" }),
);
const labels = new Map(
  Object.entries({
    DTSTART: "Start",
    DTEND: "End",
    RRULE: "Repeats",
    RDATE: "Also on",
    EXDATE: "Except on",
    "RECURRENCE-ID": "In place of the one on",
    FREEBUSY: "Period",
    URL: "Link",
    ATTACH: "Attachment",
    GEO: "Position",
    "X-GOOGLE-CONFERENCE": "Meeting link",
    "X-MICROSOFT-SKYPETEAMSMEETINGURL": "Meeting link",
  }),
);
/** What only programs read, or what stands elsewhere. */
const unshown = /^(?:SUMMARY|DESCRIPTION|UID|DTSTAMP|CREATED|LAST-MODIFIED|SEQUENCE|TRANSP|CLASS|X-.*)$/;
const times = /^(?:DTSTART|DTEND|DUE|COMPLETED|RDATE|EXDATE|RECURRENCE-ID|FREEBUSY)$/;
const units: Record<string, string> = { W: "week", D: "day", H: "hour", M: "minute", S: "second" };

export function writeCalendar(calendar: Component, output: Output): void {
  const method = methods.get(textOf(find(calendar, "METHOD")).toUpperCase());
  output.paragraph(textOf(find(calendar, "X-WR-CALNAME") ?? find(calendar, "NAME")));
  for (const entry of calendar.children.filter(({ name }) => name !== "VTIMEZONE")) {
    const isCancelled = /^cancelled$/i.test(textOf(find(entry, "STATUS")));
    const kind = isCancelled ? "Cancelled" : (method ?? kinds.get(entry.name) ?? inWords(entry.name));
    output.paragraph([kind, textOf(find(entry, "SUMMARY"))].filter(Boolean).join(": "), 1);
    const start = find(entry, "DTSTART");
    // Some programs put the end first.
    for (const property of new Set([start, find(entry, "DTEND"), ...entry.properties])) {
      if (property && (labels.has(property.name) || !unshown.test(property.name)))
        writeProperty(property, start, output);
    }
    for (const trigger of entry.children.flatMap((alarm) => find(alarm, "TRIGGER") ?? []))
      writeField(output, "Reminder", durationOf(trigger.value).replace(/^-(.*)/, "$1 before"));
    output.paragraph(textOf(find(entry, "DESCRIPTION")));
  }
}

function writeProperty(property: Property, start: Property | undefined, output: Output): void {
  const { name, parameters } = property;
  const [label, text] = [labels.get(name) ?? inWords(name), textOf(property)];
  const remarks = (...keys: string[]): string[] => keys.flatMap((key) => parameters.get(key) ?? []);
  if (isEncoded(property)) loseEmbedded(output);
  else if (name === "DTEND" && /^\d{8}$/.test(text)) writeField(output, "Last day", lastDayOf(text, textOf(start)));
  else if (times.test(name)) writeField(output, label, [timeOf(text), ...remarks("TZID", "FBTYPE")].join(" "));
  else if (name === "ATTENDEE" || name === "ORGANIZER") {
    const roles = remarks("ROLE", "PARTSTAT").filter((role) => role !== "REQ-PARTICIPANT");
    const person = new Set([...remarks("CN"), text.replace(/^mailto:/i, "")]);
    writeField(
      output,
      label,
      [...person].join(", "),
      roles.map((role) => inWords(role.replace("OPT-", "OPTIONAL-")).toLowerCase()),
    );
  } else
    writeField(output, label, name === "RRULE" ? repetitionOf(text) : name === "DURATION" ? durationOf(text) : text);
}

/** An event of whole days gives the first day after it as its end. */
function lastDayOf(end: string, start: string): string {
  const day = new Date(Date.parse(timeOf(end)) - (end > start ? 86_400_000 : 0));
  return day.toJSON()?.slice(0, 10) ?? end;
}

/** "1 hour 30 minutes" for `PT1H30M`. */
function durationOf(value: string): string {
  if (!/^[+-]?P/.test(value)) return timeOf(value);
  const parts = [...value.matchAll(/(?<!\d)0*([1-9]\d*)([WDHMS])/g)];
  const words = parts.map(([, count, unit = ""]) => `${count} ${units[unit]}${count === "1" ? "" : "s"}`).join(" ");
  return (value.startsWith("-") ? "-" : "") + (words || "0 minutes");
}
