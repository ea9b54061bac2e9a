import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import { warningOf } from "@mediabus/core/loss";
import type { Reading } from "@mediabus/core/reading";
import { inspectImage } from "@mediabus/media/image/inspect";
import type { ReadContext } from "@mediabus/media/media-file";
import { sampleFrames } from "@mediabus/media/video/frames";
import { inspectVideo, type Video } from "@mediabus/media/video/inspect";
import { captionOf, captionOfFrames, hasCaptioner, withoutCaptioner } from "./caption.ts";
import { type Decoded, decode } from "./decode.ts";
import { readDecoded, type TextReading } from "./ocr.ts";
import { readScreens } from "./screen-text.ts";
import { sheetOf } from "./sheet.ts";

interface Findings {
  caption?: string;
  spelt?: TextReading;
}

/** Of an entry's time. The rest is for the screen under way, and for a caption. */
const screensShare = 0.6;

export async function readPicture(entry: EngineEntry, context: ReadContext): Promise<Reading> {
  const { caption: text = "", spelt } = await look(entry, context);
  const lacksCaptioner = entry.settings.caption && !hasCaptioner(context.workspace);
  const notices = [...(lacksCaptioner ? [withoutCaptioner] : []), ...(spelt?.notices ?? [])];
  const { ocr, losses = [] } = spelt ?? {};
  if (text || ocr?.text) return { text, ocr, losses, notices };
  if (losses.length > 0) throw new Failure("unreadable", [...losses.map(warningOf), ...notices].join(" "));
  throw new Failure(
    "empty",
    [spelt ? "The picture has no text." : "Nothing was made of the picture.", ...notices].join(" "),
  );
}

async function look(entry: EngineEntry, context: ReadContext): Promise<Findings> {
  const { source, workspace } = context;
  const wantsCaption = entry.settings.caption && hasCaptioner(workspace);
  const video = await movingPictureOf(entry, context);
  if (video) {
    const patienceMs = entry.timeoutSeconds * 1000 * screensShare;
    const spelt = entry.settings.ocr ? await readScreens(video, patienceMs, workspace) : undefined;
    if (!wantsCaption) return { spelt };
    const sheet = await sampleFrames(video, workspace);
    return { spelt, caption: await describe(await decode(sheet, workspace), sheet.layout, context) };
  }
  const decoded = await decode(source.file, workspace);
  return {
    spelt: entry.settings.ocr ? await readDecoded(decoded, workspace) : undefined,
    caption: wantsCaption ? await describe(decoded, entry.prompt ?? "", context) : undefined,
  };
}

async function movingPictureOf({ kind }: EngineEntry, { source, workspace }: ReadContext): Promise<Video | undefined> {
  if (kind === "video") return source.video(workspace);
  if (["image/jpeg", "image/png"].includes(source.file.contentType)) return undefined;
  const picture = await inspectImage(source.file, workspace);
  const animation = picture.mayMove ? await inspectVideo(picture.source, workspace) : undefined;
  return animation && animation.frameCount > 1 ? animation : undefined;
}

function describe({ pixels }: Decoded, layout: string, { workspace }: ReadContext): Promise<string> {
  const sheet = sheetOf(layout, pixels);
  return sheet ? captionOfFrames(pixels, sheet.frames, sheet.kind, workspace) : captionOf(pixels, workspace);
}
