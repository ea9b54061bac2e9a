import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { VNode } from "preact";

/** A picture's or a video's `text`, without the speech and the written text that it repeats at its end. */
function descriptionOf({ text = "", transcript, ocr }: AttachmentResult): string {
  const ends = [
    transcript ? text.search(/(^|\n)Speech: /) : -1,
    ocr?.text ? text.search(/(^|\n)Text (in the image|on screen):\n/) : -1,
  ];
  return text.slice(0, Math.min(text.length, ...ends.filter((end) => end >= 0))).trim();
}

export function Description({ attachment }: { attachment: AttachmentResult }): VNode | null {
  const description = descriptionOf(attachment);
  if (!description) return null;
  return (
    <section>
      <h3>What it shows</h3>
      <p class="prose" dir="auto">
        {description}
      </p>
    </section>
  );
}
