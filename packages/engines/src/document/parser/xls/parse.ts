import type { OldDocument } from "../compound/old-document.ts";
import { storedPicture } from "../compound/stored-picture.ts";
import { unlocked } from "./records.ts";
import { writeSheet } from "./sheet.ts";
import { Workbook } from "./workbook.ts";

export function openXls(stream: Buffer, password: string | undefined): OldDocument {
  const workbook = new Workbook(unlocked(stream, password));
  return {
    write(output) {
      const { sheets } = workbook;
      for (const page of output.wantedPages(sheets.length, "sheet")) {
        const { name, start = 0, isHidden } = sheets[page - 1] ?? {};
        output.startPage(page, `${name}${isHidden ? " (hidden)" : ""}`);
        writeSheet(start, workbook, output);
      }
    },
    extract: (name) => storedPicture(workbook.drawings, name),
  };
}
