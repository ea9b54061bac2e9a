import { damaged } from "../faults.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { decodeText } from "../text/decode.ts";
import { writeCalendar } from "./calendar.ts";
import { writeContact } from "./contact.ts";
import { componentsIn } from "./lines.ts";

/** Contact cards and calendars. */
export async function parseCards(input: Input, output: Output): Promise<void> {
  const bytes = input.read();
  const declared = /;CHARSET=([\w-]+)/i.exec(bytes.toString("latin1", 0, 4096))?.[1];
  // A line may be folded in the middle of a character.
  const joined = bytes.toString("latin1").replace(/\r?\n[ \t](?=[\x80-\xbf])/g, "");
  for (const component of componentsIn(await decodeText(Buffer.from(joined, "latin1"), output, declared))) {
    if (component.name === "VCALENDAR") writeCalendar(component, output);
    else if (component.name) writeContact(component, output);
    else output.paragraph(component.properties.map(({ name, value }) => (name ? `${name}:${value}` : value)).join());
    if (!component.isClosed) throw damaged();
  }
}
