import type { Inline } from "../../../writer/model.ts";
import { Cursor } from "../compound/cursor.ts";
import { type Look, marksOf, shown } from "../look.ts";

const kinds = { box: 1, list: 2 };
const unset = 25;

/** A form's box or list keeps its value outside the text. `data` starts with it. */
export function controlIn(data: Buffer, look: Look): Inline[] {
  const cursor = new Cursor(data, data.readUInt16LE(4) + 4);
  const bits = cursor.uint(2);
  const [kind, chosen] = [bits & 3, (bits >> 2) & 31];
  if (kind !== kinds.box && kind !== kinds.list) return [];
  const skipText = (): void => void cursor.bytes(2 * cursor.uint(2) + 2);
  cursor.at += 4;
  skipText();
  const usual = cursor.uint(2);
  const value = chosen === unset ? usual : chosen;
  if (kind === kinds.box) return [{ type: "checkbox", isChecked: value === 1, marks: marksOf(look) }];
  // Its format, two texts of help and two macros.
  cursor.many(5, skipText);
  cursor.at += 2;
  return [shown(cursor.many(cursor.uint(4) & 0xffff, () => cursor.text())[value] ?? "", look)];
}
