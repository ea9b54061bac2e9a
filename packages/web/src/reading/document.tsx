import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Choice } from "../parts/choice.tsx";
import { Notice } from "../parts/notice.tsx";
import { Scroller } from "../parts/scroller.tsx";
import { LaidOut } from "./laid-out.tsx";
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
    () => sheets.map((sheet, index) => <SheetOfText key={index} {...{ sheet, attachment, isLaidOut }} />),
    [sheets, isLaidOut],
  );

  const elements = (): HTMLElement[] => [...(box.current?.querySelectorAll<HTMLElement>(".sheet") ?? [])];
  const showSheet = (index: number): void =>
    box.current?.scrollTo({ top: (elements().at(index)?.offsetTop ?? 0) - 16 });

  function goToPage(number: number): void {
    // A page that was left unread has no sheet, so the next one stands in.
    if (number > 0) showSheet(sheets.findIndex(({ page = 0 }) => page >= number));
  }

  // The two looks differ in height, so the reader's page is found again.
  const readersSheet = useRef(0);
  function changeLook(isWanted: boolean): void {
    const eyeLine = (box.current?.scrollTop ?? 0) + 40;
    readersSheet.current = elements().findLastIndex(({ offsetTop }) => offsetTop <= eyeLine);
    setLaidOut(isWanted);
  }
  useLayoutEffect(() => {
    if (readersSheet.current > 0) showSheet(readersSheet.current);
  }, [isLaidOut]);

  return (
    <div class="reading">
      <div class="row spread toolbar">
        <Choice label="Look" options={looks} value={isLaidOut} onChange={changeLook} />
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

function SheetOfText({
  sheet,
  attachment,
  isLaidOut,
}: {
  sheet: Sheet;
  attachment: AttachmentResult;
  isLaidOut: boolean;
}): VNode {
  const { page, source, text } = sheet;
  const { pageCount, contentType, losses = [] } = attachment;
  const ownLosses = losses.filter(({ pages }) => page && pages?.includes(page));
  return (
    <section class="sheet">
      {page && (
        <h3>
          Page {page}
          {pageCount && ` of ${pageCount}`}
          {source === "ocr" && " · read from a scan"}
        </h3>
      )}
      {ownLosses.map(({ message }, index) => (
        <Notice key={index} tone="partial">
          <p>{message}</p>
        </Notice>
      ))}
      {!text.trim() && ownLosses.length === 0 && <p class="muted">This page has no text.</p>}
      {isLaidOut ? <LaidOut markdown={text} isPlain={contentType === "text/plain"} /> : <pre>{text.trimEnd()}</pre>}
    </section>
  );
}
