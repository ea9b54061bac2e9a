import { delimiterOf } from "@mediabus/media/document/delimiter";
import { CsvError, parse } from "csv-parse/sync";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { readTextFile } from "./decode.ts";

/** Values stay as they are written: nothing says whether 01/02/2024 is in January. */
export async function parseCsv(input: Input, output: Output): Promise<void> {
  const text = await readTextFile(input, output);
  const rows = rowsOf(text, output.maxChars);
  if (!rows) return output.verbatim(text);
  output.startTable();
  for (const row of rows) {
    for (const [column, cell] of row.entries()) output.cell(cell, { column });
    output.endRow();
  }
  output.endTable();
}

/** Nothing for a text that only looked like a table, or whose quotes do not close. */
function rowsOf(text: string, maxChars: number): string[][] | undefined {
  const delimiter = delimiterOf(text);
  if (!delimiter) return undefined;
  try {
    return parse(text.replace(/^sep=.\r?\n/, ""), {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_empty_values: true,
      // A row takes four characters at the least.
      to: Math.ceil(maxChars / 2) + 100,
    });
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}
