import type { Output } from "../output.ts";

/** As an item of a list: "Phone (work): …". */
export function writeField(output: Output, label: string, value: string, remarks: string[] = []): void {
  if (!value) return;
  const remark = remarks.length > 0 ? ` (${remarks.join(", ")})` : "";
  output.bullet(label ? `${label}${remark}: ${value}` : value);
}

/** In ISO 8601 with its signs, as "2027-03-01 09:30". Whatever else it is stays as it is. */
export function timeOf(value: string): string {
  return value
    .replace(/\b(\d{4})(\d\d)(\d\d)(?=T|\b)/g, "$1-$2-$3")
    .replace(
      /(?<=\d)T(\d\d):?(\d\d):?(\d\d)(Z?)/g,
      (_, hour, minute, second, zone) => ` ${hour}:${minute}${second === "00" ? "" : `:${second}`}${zone && " UTC"}`,
    );
}
