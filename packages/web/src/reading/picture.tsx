import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { OcrLine } from "@mediabus/core/reading";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { LinkedFile } from "../api/linked-file.ts";
import { percent } from "../format.ts";
import { CopyButton } from "../parts/copy-button.tsx";
import { Scroller } from "../parts/scroller.tsx";
import { Description } from "./description.tsx";
import { Unplayable } from "./player.tsx";
import { ScreenText } from "./screen-text.tsx";

const doubtLimit = 0.8;

export function PictureReading({ attachment, file }: { attachment: AttachmentResult; file?: LinkedFile }): VNode {
  const [trouble, setTrouble] = useState(file ? undefined : "The file itself is not kept here.");
  const [viewBox, setViewBox] = useState<string>();
  const [hasBoxes, setHasBoxes] = useState(true);
  const [pointedAt, pointAt] = useState<number>();
  const list = useRef<HTMLDivElement>(null);
  const { ocr } = attachment;
  // An animation's boxes belong to single frames.
  const isAnimated = ocr?.lines.some(({ start }) => start !== undefined);
  const lines = isAnimated ? [] : (ocr?.lines ?? []);

  const classOf = ({ confidence }: OcrLine, index: number): string =>
    `${index === pointedAt ? "pointed" : ""} ${confidence < doubtLimit ? "doubtful" : ""}`;

  function pointAtBox(index: number): void {
    pointAt(index);
    const row = list.current?.querySelectorAll("li")[index];
    if (row) list.current?.scrollTo({ top: row.offsetTop - list.current.clientHeight / 2 });
  }

  return (
    <div class={trouble ? "reading" : "reading halves"}>
      {trouble ? (
        <Unplayable trouble={trouble} />
      ) : (
        <div class="stage">
          <div class="picture">
            <img
              src={file?.url}
              alt={file?.filename}
              onLoad={({ currentTarget: image }) => setViewBox(`0 0 ${image.naturalWidth} ${image.naturalHeight}`)}
              onError={() => setTrouble("This browser cannot show this picture.")}
            />
            {viewBox && hasBoxes && (
              <svg
                viewBox={viewBox}
                preserveAspectRatio="none"
                aria-hidden="true"
                onPointerLeave={() => pointAt(undefined)}
              >
                {lines.map((line, index) => {
                  const [x, y, width, height] = line.box;
                  return (
                    <rect
                      key={index}
                      class={classOf(line, index)}
                      {...{ x, y, width, height }}
                      onPointerEnter={() => pointAtBox(index)}
                    />
                  );
                })}
              </svg>
            )}
          </div>
          {lines.length > 0 && (
            <label class="flag small-print">
              <input type="checkbox" checked={hasBoxes} onChange={() => setHasBoxes(!hasBoxes)} />
              Show boxes
            </label>
          )}
        </div>
      )}
      <div class="texts">
        <Description attachment={attachment} />
        {ocr && isAnimated && <ScreenText ocr={ocr} />}
        {ocr && lines.length > 0 && (
          <section>
            <div class="row spread">
              <h3>Text in the picture</h3>
              <CopyButton text={ocr.text} label="Copy these lines" />
            </div>
            <Scroller label="Text in the picture" class="lines" elementRef={list}>
              <ul onPointerLeave={() => pointAt(undefined)}>
                {lines.map((line, index) => (
                  <li
                    key={index}
                    class={index === pointedAt ? "pointed" : undefined}
                    dir="auto"
                    onPointerEnter={() => pointAt(index)}
                  >
                    {line.confidence < doubtLimit ? (
                      <span class="doubtful" title={`Doubtful: ${percent(line.confidence)} sure`}>
                        {line.text}
                      </span>
                    ) : (
                      line.text
                    )}
                  </li>
                ))}
              </ul>
            </Scroller>
          </section>
        )}
      </div>
    </div>
  );
}
