import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { OcrLine } from "@mediabus/core/reading";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { LinkedFile } from "../api/linked-file.ts";
import { percent } from "../format.ts";
import { CopyButton } from "../parts/copy-button.tsx";
import { blocksOf } from "./blocks.ts";
import { Description } from "./description.tsx";
import { LaidOut } from "./laid-out.tsx";
import { Unplayable } from "./player.tsx";
import { ScreenText } from "./screen-text.tsx";
import { useSource } from "./use-source.ts";

const doubtLimit = 0.8;

export function PictureReading({ attachment, file }: { attachment: AttachmentResult; file?: LinkedFile }): VNode {
  const { src, trouble, mend } = useSource(file, "This browser cannot show this picture.");
  const [viewBox, setViewBox] = useState<string>();
  const [hasBoxes, setHasBoxes] = useState(true);
  const [pointedAt, pointAt] = useState<number>();
  const { ocr } = attachment;
  // An animation's boxes belong to single frames.
  const isAnimated = ocr?.lines.some(({ start }) => start !== undefined);
  const lines = isAnimated ? [] : (ocr?.lines ?? []);

  const classOf = ({ confidence }: OcrLine, index: number): string =>
    `${index === pointedAt ? "pointed" : ""} ${confidence < doubtLimit ? "doubtful" : ""}`;

  return (
    <div class={trouble ? "reading" : "reading halves"}>
      {trouble ? (
        <Unplayable trouble={trouble} />
      ) : (
        <div class="stage">
          <div class="picture">
            <img
              src={src}
              alt={file?.filename}
              onLoad={({ currentTarget: image }) => setViewBox(`0 0 ${image.naturalWidth} ${image.naturalHeight}`)}
              onError={mend}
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
                      onPointerEnter={() => pointAt(index)}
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
          <section aria-label="Text in the picture">
            <div class="row spread">
              <h3>Text in the picture</h3>
              <CopyButton text={ocr.text} label="Copy these lines" />
            </div>
            {blocksOf(ocr.text).some(({ type }) => type === "table") ? (
              <LaidOut markdown={ocr.text} isPlain />
            ) : (
              <ul class="lines" onPointerLeave={() => pointAt(undefined)}>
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
            )}
          </section>
        )}
      </div>
    </div>
  );
}
