import type { Segment } from "@mediabus/core/reading";
import { toSrt, toWebVtt } from "@mediabus/core/result/subtitles";
import type { Context } from "hono";

export const subtitleFormats = {
  srt: { contentType: "text/plain", write: toSrt },
  vtt: { contentType: "text/vtt", write: toWebVtt },
};

export function subtitlesOf(http: Context, segments: Segment[], format: keyof typeof subtitleFormats): Response {
  const { contentType, write } = subtitleFormats[format];
  return http.body(write(segments), 200, { "content-type": `${contentType}; charset=utf-8` });
}
