import type { AttachmentResult } from "../events/message-events.ts";
import { stableId } from "../ids.ts";
import { resultsFolder } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { toSrt, toWebVtt, wantsSubtitles } from "./subtitles.ts";

const contentTypes = { srt: "application/x-subrip; charset=utf-8", vtt: "text/vtt; charset=utf-8" };

export async function writeSubtitles(
  messageId: string,
  { kind, segments, durationSeconds }: Pick<AttachmentResult, "kind" | "segments" | "durationSeconds">,
  { config, results }: Pick<MessageServices, "config" | "results">,
): Promise<AttachmentResult["subtitles"]> {
  if (!segments?.length || !wantsSubtitles(config, kind, durationSeconds)) return undefined;
  const stem = `${resultsFolder(messageId)}/${stableId(segments)}`;
  await results.put(`${stem}.srt`, toSrt(segments), contentTypes.srt);
  await results.put(`${stem}.vtt`, toWebVtt(segments), contentTypes.vtt);
  return { srt: results.uriOf(`${stem}.srt`), vtt: results.uriOf(`${stem}.vtt`) };
}

/** Writes an earlier run's files again, so that they last as long as the result that now names them. */
export async function renewSubtitles(
  messageId: string,
  subtitles: AttachmentResult["subtitles"],
  { results }: Pick<MessageServices, "results">,
): Promise<void> {
  for (const format of subtitles ? (["srt", "vtt"] as const) : []) {
    const key = `${resultsFolder(messageId)}/${subtitles?.[format].split("/").at(-1)}`;
    const text = await results.getText(key);
    if (text) await results.put(key, text, contentTypes[format]);
  }
}
