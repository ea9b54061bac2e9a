import { loseAttached, writeGraphic } from "../drawing/graphics.ts";
import { type Canvas, contentOf } from "../drawing/text.ts";
import { Theme } from "../drawing/theme.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { writeCheckBoxes } from "./controls.ts";
import { writeSheet } from "./sheet.ts";
import { SharedStrings, textOf } from "./strings.ts";
import { CellStyles } from "./styles.ts";

export function writeXlsx(workbook: XmlElement, main: Part, output: Output): void {
  const sheets = workbook.child("sheets")?.all("sheet") ?? [];
  const theme = new Theme(main);
  const styles = new CellStyles(
    main.related("styles")[0]?.xml(),
    theme,
    workbook.child("workbookPr")?.flag("date1904") ?? false,
  );
  const strings = new SharedStrings(main.related("sharedStrings")[0]);

  for (const page of output.wantedPages(sheets.length, "sheet")) {
    const sheet = sheets[page - 1];
    const isHidden = (sheet?.get("state") ?? "visible") !== "visible";
    output.startPage(page, `${sheet?.get("name") ?? `Sheet ${page}`}${isHidden ? " (hidden)" : ""}`);
    const part = main.linked(sheet?.get("id"));
    writeSheet(part, { styles, strings }, output);
    writeAround({ part, theme, output });
  }
}

/** What lies over a sheet's cells. */
function writeAround(canvas: Canvas): void {
  const { part, output } = canvas;
  loseAttached(canvas);
  for (const comment of part.related("comments").flatMap((comments) => comments.xml().findAll("comment"))) {
    output.paragraph(`Comment on ${comment.get("ref")}: ${textOf(comment.child("text"))}`);
  }
  for (const drawing of part.related("vmlDrawing")) writeCheckBoxes(drawing, output);
  for (const drawing of part.related("drawing")) {
    // A control has a hidden twin here.
    for (const anchor of contentOf(drawing.xml()).filter((shape) => !shape.find("compatExt"))) {
      writeGraphic(anchor, { ...canvas, part: drawing }, {});
      output.endParagraph({ isLast: true });
    }
  }
}
