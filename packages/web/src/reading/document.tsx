import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { Choice } from "../parts/choice.tsx";
import { Scroller } from "../parts/scroller.tsx";
import { type Block, blocksOf } from "./blocks.ts";
import { type Sheet, sheetsOf } from "./sheets.ts";

const looks = [
  { value: true, label: "Laid out" },
  { value: false, label: "As text" },
];

export function DocumentReading({ attachment }: { attachment: AttachmentResult }): VNode {
  const { pageCount, contentType = "" } = attachment;
  const sheets = useMemo(() => sheetsOf(attachment), [attachment]);
  const [isLaidOut, setLaidOut] = useState(!/^application\/(json|xml)/.test(contentType));
  const box = useRef<HTMLDivElement>(null);
  const shown = useMemo(
    () => sheets.map((sheet, index) => <SheetOfText key={index} {...{ sheet, pageCount, isLaidOut }} />),
    [sheets, isLaidOut],
  );

  function goToPage(number: number): void {
    // A page that was left unread has no sheet, so the next one stands in.
    const index = sheets.findIndex(({ page = 0 }) => page >= number);
    const sheet = [...(box.current?.children ?? [])].at(index);
    if (number > 0 && sheet instanceof HTMLElement) box.current?.scrollTo({ top: sheet.offsetTop - 16 });
  }

  return (
    <div class="reading">
      <div class="row spread toolbar">
        <Choice label="Look" options={looks} value={isLaidOut} onChange={setLaidOut} />
        {sheets.length > 1 && (
          <label class="row muted small-print">
            Go to page
            <input
              type="number"
              min={1}
              max={pageCount}
              placeholder="1"
              onInput={({ currentTarget }) => goToPage(currentTarget.valueAsNumber)}
            />
          </label>
        )}
      </div>
      <Scroller label="Text of the document" class="sheets" elementRef={box}>
        {shown}
      </Scroller>
    </div>
  );
}

function SheetOfText({ sheet, pageCount, isLaidOut }: { sheet: Sheet; pageCount?: number; isLaidOut: boolean }): VNode {
  const { page, source, text } = sheet;
  return (
    <section class="sheet">
      {page && (
        <h3>
          Page {page}
          {pageCount && ` of ${pageCount}`}
          {source === "ocr" && " · read from a scan"}
        </h3>
      )}
      {!text.trim() && <p class="muted">This page has no text.</p>}
      {isLaidOut ? (
        blocksOf(text).map((block, index) => <LaidOut key={index} block={block} />)
      ) : (
        <pre>{text.trimEnd()}</pre>
      )}
    </section>
  );
}

function LaidOut({ block }: { block: Block }): VNode {
  if (block.type === "code") return <pre>{block.text}</pre>;
  if (block.type !== "table") {
    // A document's headings are no part of this page's outline.
    return (
      <p class={block.type === "heading" ? `title level-${block.level}` : "prose"} dir="auto">
        {block.text}
      </p>
    );
  }
  return (
    <Scroller label="Table">
      <table dir="auto">
        <thead>
          <tr>{block.head.map((cell, column) => (cell ? <th key={column}>{cell}</th> : <td key={column} />))}</tr>
        </thead>
        <tbody>
          {block.rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
