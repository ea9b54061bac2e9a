import * as z from "zod";
import { ffprobe, type Source } from "./ffmpeg.ts";
import type { Workspace } from "./workspace.ts";

const flag = z.number().optional();
const Disposition = z.object({ default: z.number(), attached_pic: flag, dub: flag, comment: flag });

const Stream = z.object({
  index: z.number(),
  /** In a HEIF, that of the item. */
  id: z.coerce.number().optional(),
  codec_type: z.string().optional(),
  codec_name: z.string().default("unknown"),
  width: z.number().default(0),
  height: z.number().default(0),
  sample_rate: z.coerce.number().default(0),
  channels: z.number().default(0),
  nb_frames: z.coerce.number().default(0),
  pix_fmt: z.string().default(""),
  color_transfer: z.string().optional(),
  disposition: Disposition,
  side_data_list: z.array(z.object({ rotation: z.number().default(0) })).default([]),
  // Matroska's writers differ on the case of a tag's name.
  tags: z.object({ language: z.string(), alpha_mode: z.string(), ALPHA_MODE: z.string() }).partial().default({}),
});
export type Stream = z.infer<typeof Stream>;

/** A picture that is stored as tiles, as phones store HEIC. */
const Grid = z.object({
  index: z.number(),
  id: z.coerce.number().optional(),
  disposition: Disposition,
  components: z.array(z.object({ width: z.number().default(0), height: z.number().default(0) })).default([]),
});

const Report = z.object({
  format: z.object({ duration: z.coerce.number().optional(), start_time: z.coerce.number().default(0) }),
  streams: z.array(Stream),
  stream_groups: z.array(Grid).default([]),
});

const entries = [
  "format=duration,start_time",
  "stream=index,id,codec_type,codec_name,width,height,sample_rate,channels,nb_frames,pix_fmt,color_transfer",
  "stream_disposition=default,attached_pic,dub,comment",
  "stream_side_data=rotation",
  "stream_tags=language,alpha_mode",
  "stream_group=index,id",
  "stream_group_disposition=default",
  "stream_group_component=width,height",
].join(":");

/** What a file's header states, and what ffprobe had to complain of. */
export async function probe(
  source: Source,
  maxPixels: number,
  workspace: Workspace,
): Promise<z.infer<typeof Report> & { complaints: string }> {
  const { stdout, stderr } = await ffprobe(
    {
      source,
      inputOptions: ["-max_pixels", `${maxPixels}`],
      args: ["-show_entries", entries, "-of", "json=compact=1"],
    },
    workspace,
  );
  return { ...Report.parse(JSON.parse(stdout.toString())), complaints: stderr };
}

/** An iPhone's spatial track, which ffmpeg cannot decode, repeats the stereo one beside it. */
export function soundTracksOf(streams: readonly Stream[]): Stream[] {
  const tracks = streams.filter(({ codec_type }) => codec_type === "audio");
  const usual = tracks.filter(({ codec_name }) => codec_name !== "apple_apac");
  return usual.length > 0 ? usual : tracks;
}

const Landing = z.object({
  packets: z.array(z.object({ pts_time: z.coerce.number().default(0) })),
  format: z.object({ start_time: z.coerce.number().default(0) }),
});

/** How far into its sound a file can be sought, up to the given time. Nothing is decoded on the way. */
export async function seekTo(source: Source, seconds: number, workspace: Workspace): Promise<number> {
  const first = ["-select_streams", "a:0", "-read_intervals", `${seconds}%+#1`];
  const args = [...first, "-show_entries", "packet=pts_time:format=start_time", "-of", "json"];
  const { packets, format } = Landing.parse(JSON.parse((await ffprobe({ source, args }, workspace)).stdout.toString()));
  return (packets[0]?.pts_time ?? 0) - format.start_time;
}
