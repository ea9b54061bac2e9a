import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { MessageDetail } from "@mediabus/core/http/shapes";
import type { VNode } from "preact";
import { download, downloadText, type LinkedFile, linkedFile } from "../api/linked-file.ts";
import { getPreview, getSubtitles, operate } from "../api/routes.ts";
import { clock, count, languageName, size } from "../format.ts";
import { useAction } from "../hooks/use-action.ts";
import { Attempts } from "../parts/attempts.tsx";
import { Badge } from "../parts/badge.tsx";
import { CopyButton } from "../parts/copy-button.tsx";
import { Icon, Tile } from "../parts/icon.tsx";
import { ErrorNotice } from "../parts/notice.tsx";
import { Reading } from "../reading/reading.tsx";
import { Codes, InnerFiles } from "./contents.tsx";
import { Verdict } from "./verdict.tsx";

interface AttachmentCardProps {
  message: MessageDetail;
  attachment: AttachmentResult;
}

export function AttachmentCard({ message, attachment }: AttachmentCardProps): VNode {
  const { index, kind, outcome, partial, reason, text, segments, attempts } = attachment;
  const { error, run } = useAction();
  const filename = message.filenames[index] ?? "file";
  const file = fileOf(message, index);
  const tone = partial ? "partial" : outcome;

  async function downloadSubtitles(format: string): Promise<void> {
    const subtitles = await getSubtitles(message.messageId, index, format);
    downloadText(subtitles, `${filename.replace(/(?<=.)\.\w+$/, "")}.${format}`);
  }

  return (
    <article class="card attachment" aria-label={filename}>
      <header>
        <Tile name={kind ?? "file"} />
        <div class="grow">
          <div class="row">
            <h2 class="one-line">
              <bdi>{filename}</bdi>
            </h2>
            <Badge tone={tone} label={tone} />
          </div>
          <p class="muted small-print">{factsOf(attachment)}</p>
        </div>
        <div class="row">
          {text && <CopyButton text={text} />}
          {Boolean(segments?.length) &&
            ["srt", "vtt"].map((format) => (
              <button
                key={format}
                type="button"
                class="button small"
                onClick={() => run(() => downloadSubtitles(format))}
              >
                <Icon name="download" />
                {format.toUpperCase()}
                <span class="unseen"> subtitles</span>
              </button>
            ))}
          {file && (
            <button
              type="button"
              class="button small"
              onClick={() => run(async () => download(await file.renew(), filename))}
            >
              <Icon name="download" />
              Original
            </button>
          )}
        </div>
      </header>
      <div class="remarks stack">
        <ErrorNotice error={error} />
        <Verdict attachment={attachment} />
      </div>
      {(outcome === "ok" || reason === "noSpeech") && <Reading attachment={attachment} file={file} />}
      <Codes codes={attachment.codes} />
      <InnerFiles files={attachment.files} />
      <Attempts attempts={attempts} told={attachment.message} />
    </article>
  );
}

function fileOf(message: MessageDetail, index: number): LinkedFile | undefined {
  const find = ({ files }: MessageDetail) => files.find((file) => file.index === index);
  const found = find(message);
  const { messageId } = message;
  const findAgain = async () => find(await operate("get_message", { messageId }));
  return found && { ...linkedFile(found, findAgain), convert: () => getPreview(messageId, index) };
}

function factsOf({
  durationSeconds,
  pageCount,
  language,
  bytes,
  contentType,
  model,
  cached,
}: AttachmentResult): string {
  const facts = [
    durationSeconds && clock(durationSeconds),
    pageCount && count(pageCount, "page"),
    language && languageName(language),
    bytes !== undefined && size(bytes),
    model ? `read by ${model === "picture" || model === "document" ? `the ${model} engine` : model}` : contentType,
    cached && "reused",
  ];
  return facts.filter(Boolean).join(" · ");
}
