import { Failure, orFailure } from "@mediabus/core/failure";
import { DecoderLog, verbosely } from "../decoder-log.ts";
import { ffmpeg } from "../ffmpeg.ts";
import { maxFramePixels } from "../limits.ts";
import type { Workspace } from "../workspace.ts";
import type { Scan } from "./scan.ts";
import { mapsOf, type Streams } from "./streams.ts";

/** Each is about a second's work: five seconds of full HD, and a quarter of an hour of sound. */
const maxCheckedPixels = 3e8;
const maxCheckedSoundSeconds = 900;
/** Their decoders can check how a packet is built without making its picture. */
const skimmable = ["h264", "hevc"];

/** Whether decoding would skip packets. A vendor would never say so, so it is tried here, as far as that is cheap. */
export async function failsToDecode(
  streams: Streams,
  { frameTimes, soundSeconds }: Scan,
  workspace: Workspace,
): Promise<boolean> {
  const { source, picture, sounds } = streams;
  const isCheap = picture && frameTimes.length * picture.width * picture.height <= maxCheckedPixels;
  const checked = [
    ...(picture && (isCheap || skimmable.includes(picture.codec_name)) ? [picture] : []),
    ...(soundSeconds * sounds.length <= maxCheckedSoundSeconds ? sounds : []),
  ];
  if (checked.length === 0) return false;

  const log = new DecoderLog();
  const inputOptions = [...verbosely, "-max_pixels", `${maxFramePixels}`, ...(isCheap ? [] : ["-skip_frame:v", "all"])];
  // An output each, so that none has to wait for a stream that starts late.
  const args = checked.flatMap((stream) => [...mapsOf([stream]), "-fps_mode", "passthrough", "-f", "null", "-"]);
  const outcome = await orFailure(ffmpeg({ source, inputOptions, args, onLog: log.take }, workspace));
  // A codec that we lack is no damage, and a vendor may have it.
  if (outcome instanceof Failure && outcome.reason !== "unreadable") throw outcome;
  return log.isDamaged;
}
