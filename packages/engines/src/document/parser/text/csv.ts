import { delimiterOf } from "@mediabus/media/document/delimiter";
import { CsvError, parse } from "csv-parse/sync";
import { withoutEncodedFiles } from "../../../writer/clean.ts";
import { Full } from "../../../writer/writer.ts";
import type { Input } from "../input.ts";
import type { Output } from "../output.ts";
import { decodeText } from "./decode.ts";

/** Values stay as they are written: nothing says whether 01/02/2024 is in January. */
export async function parseCsv(input: Input, output: Output): Promise<void> {
  const text = await decodeText(input.read(), output);
  const table = tableIn(text, output.maxChars);
  if (!table) return output.verbatim(text);
  output.startTable();
  for (const row of table.rows) {
    for (const [column, cell] of row) output.cell(cell, { column });
    output.endRow();
  }
  output.endTable();
  if (!table.isWhole) throw new Full();
}

/** The filled cells of as many rows as can be wanted. Nothing for a text that only looked like a table, or whose quotes do not close. */
function tableIn(
  text: string,
  maxChars: number,
): { rows: [column: number, cell: string][][]; isWhole: boolean } | undefined {
  const delimiter = delimiterOf(text);
  if (!delimiter) return undefined;
  const rows: [number, string][][] = [];
  let chars = 0;
  const keep = (row: string[]): null => {
    if (chars > maxChars) throw new Full();
    const cells = [...row.entries()].filter(([, cell]) => cell.trim());
    if (cells.length > 0) rows.push(cells);
    chars += cells.reduce((sum, [, cell]) => sum + withoutEncodedFiles(cell).trim().length, 0);
    return null;
  };
  try {
    const settings = {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
    };
    parse(text.replace(/^sep=.\r?\n/, ""), { ...settings, on_record: keep });
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    if (!(error instanceof Full)) throw error;
    return { rows, isWhole: false };
  }
  return { rows, isWhole: true };
}
