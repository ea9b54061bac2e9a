import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import type { Kind } from "@mediabus/core/kind";
import { documentExtensionOf } from "./document/types.ts";
import { maxSeconds } from "./limits.ts";
import type { PreparedFile } from "./workspace.ts";

interface Format {
  kind: Kind;
  extension: string;
  demuxer: string;
}

const format =
  (kind: Kind) =>
  (extension: string, demuxer = extension): Format => ({ kind, extension, demuxer });
const [image, audio, video] = [format("image"), format("audio"), format("video")];

/** All that we read but documents. It is ffmpeg's allow-list too, so it must name no demuxer that opens other files. */
export const formats: Readonly<Record<string, Format>> = {
  "image/jpeg": image("jpg", "jpeg_pipe"),
  "image/png": image("png", "png_pipe"),
  "image/apng": image("png", "apng"),
  "image/gif": image("gif"),
  "image/webp": image("webp", "webp_pipe"),
  "image/heic": image("heic", "mov"),
  "image/heif": image("heif", "mov"),
  "image/avif": image("avif", "mov"),
  "image/jxl": image("jxl", "jpegxl_pipe"),
  "image/jp2": image("jp2", "j2k_pipe"),
  "image/tiff": image("tif", "tiff_pipe"),
  "image/bmp": image("bmp", "bmp_pipe"),

  "audio/ogg": audio("ogg"),
  "audio/mpeg": audio("mp3"),
  "audio/mp4": audio("m4a", "mov"),
  "audio/3gpp": audio("3gp", "mov"),
  "audio/quicktime": audio("mov"),
  "audio/webm": audio("webm", "matroska"),
  "audio/matroska": audio("mka", "matroska"),
  "audio/wav": audio("wav"),
  "audio/flac": audio("flac"),
  "audio/aac": audio("aac"),
  "audio/amr": audio("amr"),
  "audio/aiff": audio("aiff"),
  "audio/ac3": audio("ac3"),
  "audio/x-caf": audio("caf"),
  "audio/x-ms-wma": audio("wma", "asf"),
  "audio/wavpack": audio("wv"),
  "audio/ape": audio("ape"),
  // ffmpeg has no such demuxer. audio/silk.ts reads it.
  "audio/silk": audio("silk"),

  "video/mp4": video("mp4", "mov"),
  "video/quicktime": video("mov"),
  "video/3gpp": video("3gp", "mov"),
  "video/webm": video("webm", "matroska"),
  "video/matroska": video("mkv", "matroska"),
  "video/ogg": video("ogv", "ogg"),
  "video/mpeg": video("mpg", "mpeg"),
  "video/mp2t": video("ts", "mpegts"),
  "video/x-msvideo": video("avi"),
  "video/x-flv": video("flv"),
  "video/x-ms-wmv": video("wmv", "asf"),
};

export function formatOf(contentType: string): Format {
  const found = formats[contentType];
  if (!found)
    throw new Failure("unsupported", `${contentType} cannot be read. Send a common picture, sound, video or document.`);
  return found;
}

/**
 * The timestamp that a player shows as 0:00, given a file's first. MP4 and Matroska count from zero, however late they
 * start, unless they were cut from a broadcast that had run for hours. Other formats count from their start.
 */
export function clockOrigin(contentType: string, firstSeconds: number): number {
  const countsFromZero = ["mov", "matroska"].includes(formatOf(contentType).demuxer);
  return countsFromZero && firstSeconds < maxSeconds ? 0 : firstSeconds;
}

export function namedByContent(file: LocalFile): PreparedFile {
  const ofDocument = documentExtensionOf(file.contentType);
  if (ofDocument) return { ...file, filename: `document.${ofDocument}` };
  const { kind, extension } = formatOf(file.contentType);
  return { ...file, filename: `${kind}.${extension}` };
}
