import { writeDocx } from "./docx/parse.ts";
import { damaged } from "./faults.ts";
import type { Format } from "./format.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";
import type { XmlElement } from "./package/element.ts";
import { extractPart, Part } from "./package/part.ts";
import { writePptx } from "./pptx/parse.ts";
import { writeXlsx } from "./xlsx/parse.ts";

const writers = new Map<string, (root: XmlElement, main: Part, output: Output) => void>([
  ["document", writeDocx],
  ["workbook", writeXlsx],
  ["presentation", writePptx],
]);

export const office = { parse: parseOffice, extract: extractPart } satisfies Format;

/** Only the package's relations say where its parts lie, and only its main part says which program's it is. */
async function parseOffice(input: Input, output: Output): Promise<void> {
  const [main] = (await Part.open(input, output)).related("officeDocument");
  const root = main?.xml();
  const write = writers.get(root?.name ?? "");
  if (!main || !root || !write) throw damaged();
  write(root, main, output);
}
