import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure, type Reason } from "@mediabus/core/failure";
import type { FrameSheet } from "@mediabus/core/frame-sheet";
import { warningOf } from "@mediabus/core/loss";
import type { Reading } from "@mediabus/core/reading";
import { inspectImage } from "@mediabus/media/image/inspect";
import type { EngineContext, MediaFile } from "@mediabus/media/media-file";
import { sampleFrames } from "@mediabus/media/video/frames";
import { inspectVideo, type Video } from "@mediabus/media/video/inspect";
import { isBlank } from "../ocr/blank.ts";
import { type Decoded, decode } from "../ocr/decode.ts";
import { readPixels, type TextReading } from "../ocr/read.ts";
import { outOfTime, type PacedWorkspace, stoppingAtWrapUp, unlessWrappedUp } from "../pacing.ts";
import {
  blankCaption,
  captionOf,
  captionOfFrames,
  hasCaptioner,
  installCaptioner,
  withoutCaptioner,
} from "./caption.ts";
import { readScreens } from "./screen-text.ts";

/** What is done alike for a still picture and a moving one. */
interface Subject {
  readText(): Promise<TextReading>;
  toDescribe(): Promise<Decoded & { sheet?: FrameSheet }>;
}

/** Of a time that was set, this much may go on finding a video's screens. The rest is for reading them. */
const searchShare = 0.5;

/** The text comes first, since it is worth more than a caption where time is short. */
export async function readPicture(entry: EngineEntry, { source, pace, ...context }: EngineContext): Promise<Reading> {
  const workspace = stoppingAtWrapUp({ ...context.workspace, pace });
  const subject = await subjectOf(entry, source, workspace);
  const { ocr, codes, isMostlyPrint, losses = [], notices = [] } = entry.settings.ocr ? await subject.readText() : {};
  // What a small model makes of a receipt or a screen is invented, and the print says it better.
  const needsCaption = entry.settings.caption && !isMostlyPrint;
  const text = (needsCaption && (await unlessWrappedUp(describe(subject, notices, workspace), workspace))) || "";
  if (needsCaption && pace.wrapUp.aborted)
    losses.push(outOfTime("unreadPicture", "What it shows was not described in full"));
  if (text || ocr?.text) return { text, ocr, codes, losses, notices };

  pace.wrapUp.throwIfAborted();
  const failure = (reason: Reason, ...causes: string[]): Failure =>
    new Failure(reason, [...causes, ...notices].join(" "));
  if (losses.length === 0)
    throw failure("empty", ocr ? "The picture has no text." : "Nothing was made of the picture.");
  // With no text, frames go unread only where the search for screens ran out of time.
  throw failure(
    losses.some(({ code }) => code === "unreadFrames") ? "timeout" : "unreadable",
    ...losses.map(warningOf),
  );
}

async function subjectOf(entry: EngineEntry, source: MediaFile, workspace: PacedWorkspace): Promise<Subject> {
  const video = await movingPictureOf(entry, source, workspace);
  if (!video) {
    const decoded = await decode(source.file, workspace);
    return {
      readText: () => readPixels(decoded, workspace),
      toDescribe: async () => ({ ...decoded, sheet: entry.sheet }),
    };
  }
  const searchMs = entry.isTimeoutForStalls ? undefined : entry.timeoutSeconds * 1000 * searchShare;
  return {
    readText: () => readScreens(video, searchMs, workspace),
    async toDescribe() {
      const frames = await sampleFrames(video, workspace);
      return { ...(await decode(frames, workspace)), sheet: frames.sheet };
    },
  };
}

async function movingPictureOf(
  { kind }: EngineEntry,
  source: MediaFile,
  workspace: PacedWorkspace,
): Promise<Video | undefined> {
  if (kind === "video") return source.video(workspace);
  if (["image/jpeg", "image/png"].includes(source.file.contentType)) return undefined;
  const picture = await inspectImage(source.file, workspace);
  const animation = picture.mayMove ? await inspectVideo(picture.source, workspace) : undefined;
  return animation && animation.frameCount > 1 ? animation : undefined;
}

async function describe(subject: Subject, notices: string[], workspace: PacedWorkspace): Promise<string> {
  workspace.signal?.throwIfAborted();
  const { pixels, sheet } = await subject.toDescribe();
  if (isBlank(pixels)) return blankCaption;
  await installCaptioner(workspace);
  if (!hasCaptioner(workspace)) {
    notices.push(withoutCaptioner);
    return "";
  }
  return sheet ? captionOfFrames(pixels, sheet, workspace) : captionOf(pixels, workspace);
}
