import * as z from "zod";
import { ffprobe, type Source } from "./ffmpeg.ts";
import type { Workspace } from "./workspace.ts";

const Disposition = z.object({ default: z.number(), attached_pic: z.number().optional() });

const Stream = z.object({
  index: z.number(),
  codec_type: z.string().optional(),
  codec_name: z.string().default("unknown"),
  width: z.number().default(0),
  height: z.number().default(0),
  pix_fmt: z.string().default(""),
  color_transfer: z.string().optional(),
  disposition: Disposition,
});
export type Stream = z.infer<typeof Stream>;

/** A picture that is stored as tiles, as phones store HEIC. */
const Grid = z.object({
  index: z.number(),
  disposition: Disposition,
  components: z.array(z.object({ width: z.number().default(0), height: z.number().default(0) })).default([]),
});

const Report = z.object({
  format: z.object({ duration: z.coerce.number().optional() }),
  streams: z.array(Stream),
  stream_groups: z.array(Grid).default([]),
});

const entries = [
  "format=duration",
  "stream=index,codec_type,codec_name,width,height,pix_fmt,color_transfer",
  "stream_disposition=default,attached_pic",
  "stream_group=index",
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
