import { parse } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { Objects } from "../runner/objects.ts";
import { writeNewFile } from "../track-folder.ts";

/** Gives the attachment with its subtitles as files in the folder, named after it, or with none if there is no folder. */
export async function withSubtitlesIn(
  folder: string | undefined,
  { subtitles, ...attachment }: AttachmentResult,
  objects: Objects,
): Promise<AttachmentResult> {
  if (!folder || !subtitles) return attachment;
  const { uri, index } = attachment;
  const name = uri.startsWith("file:") ? parse(fileURLToPath(uri)).name : `attachment-${index + 1}`;
  const save = async (format: "srt" | "vtt"): Promise<string> =>
    pathToFileURL(await writeNewFile(folder, `${name}.${format}`, objects.get(subtitles[format])?.text ?? "")).href;
  return { ...attachment, subtitles: { srt: await save("srt"), vtt: await save("vtt") } };
}
