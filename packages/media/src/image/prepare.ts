import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import { sheetInWords } from "@mediabus/core/frame-sheet";
import { convert } from "../ffmpeg.ts";
import { namedByContent } from "../formats.ts";
import { sampleFrames } from "../video/frames.ts";
import { inspectVideo } from "../video/inspect.ts";
import type { Accepted, PreparedFile, Workspace } from "../workspace.ts";
import { isCutShort } from "./cut-short.ts";
import { fitWithin, flatten, jpegQuality, toJpeg, withAlphaPlane } from "./filters.ts";
import { foldIntoColumns, isElongated } from "./fold.ts";
import { inspectImage, type Picture } from "./inspect.ts";

export { inspectImage, type Picture };

/** Vision models shrink what is larger, so more pixels would only be a slower upload. */
const usefulEdge = 2560;
const smallestEdge = 64;
/** The longest side that a tall picture keeps until it is folded. */
const unfoldedEdge = 32_000;

/** A picture to show in place of the original, and the sentence that tells a model how to read it. */
interface Arrangement {
  picture: Picture;
  filter?: string;
  layout?: string;
}

/** An upright JPEG, which every vendor takes, within a vendor's limits and free of GPS and all other metadata. */
export async function prepareImage(
  original: Picture,
  { maxBytes, maxEdge = usefulEdge }: Pick<Accepted, "maxBytes" | "maxEdge">,
  workspace: Workspace,
): Promise<PreparedFile & { layout?: string }> {
  const { picture, filter = "null", layout } = await arrange(original, workspace);
  const edge = Math.min(maxEdge, usefulEdge);
  let file = await render(picture, `${filter},${fitWithin(edge)}`, "image/jpeg", workspace);

  while (file.bytes > maxBytes) {
    const rendered = await inspectImage(file, workspace);
    const smaller = Math.floor(Math.max(rendered.width, rendered.height) * Math.sqrt(maxBytes / file.bytes) * 0.9);
    if (smaller < smallestEdge) throw new Failure("tooLarge", `No picture fits the vendor's ${maxBytes} bytes.`);
    file = await render(rendered, fitWithin(smaller), "image/jpeg", workspace);
  }
  return { ...namedByContent(file), ...(layout && { layout }) };
}

async function arrange(picture: Picture, workspace: Workspace): Promise<Arrangement> {
  if (picture.mayMove) {
    const animation = await inspectVideo(picture.source, workspace);
    if (animation.frameCount > 1) {
      const frames = await sampleFrames(animation, workspace);
      return { picture: await inspectImage(frames, workspace), layout: sheetInWords(frames.sheet) };
    }
  }
  if (!isElongated(picture) || Math.max(picture.width, picture.height) <= usefulEdge) return { picture };

  // Which way up it stands is known only once it is decoded.
  const ratio = Math.max(picture.width / picture.height, picture.height / picture.width);
  const edge = Math.min(Math.round(usefulEdge * Math.sqrt(ratio)), unfoldedEdge);
  const upright = await inspectImage(await render(picture, fitWithin(edge), "image/bmp", workspace), workspace);
  return { picture: upright, ...foldIntoColumns(upright.width, upright.height) };
}

async function render(picture: Picture, filter: string, contentType: string, workspace: Workspace): Promise<LocalFile> {
  const finish = contentType === "image/jpeg" ? toJpeg : "format=bgr24";
  const graph = `${withAlphaPlane(picture.stream, picture.alpha)},${filter},${flatten(picture.pixelFormat)},${finish}`;
  // Each decoding thread would hold a copy of the picture.
  const command = {
    source: picture.source,
    inputOptions: ["-threads", "1"],
    args: ["-filter_complex", graph, ...jpegQuality],
  };
  try {
    return await convert(command, contentType, workspace);
  } catch (error) {
    // ffmpeg crashes on a HEIC that lacks some of its tiles, which no retry mends.
    if (error instanceof Failure && error.reason === "crashed" && (await isCutShort(picture.source))) {
      throw new Failure("unreadable", "The file is damaged or incomplete (the picture is cut short). Send it again.");
    }
    throw error;
  }
}
