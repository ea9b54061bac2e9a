import * as z from "zod";

/** A picture that is a grid of frames, in order from left to right and top to bottom. */
export const FrameSheet = z.object({
  of: z.enum(["video", "animation"]),
  durationSeconds: z.number(),
  columns: z.number(),
  /** When each frame shows, in seconds. */
  times: z.array(z.number()),
});
export type FrameSheet = z.infer<typeof FrameSheet>;

/** Tells a vendor's model how to read the picture. */
export function sheetInWords({ of, durationSeconds, times }: FrameSheet): string {
  const whole = `one ${of} that lasts ${lengthInWords(durationSeconds)}`;
  if (times.length === 1) return `This picture is a frame of ${whole}.`;
  return (
    `This picture is a grid of ${times.length} frames of ${whole}, in order from left to right and top to bottom, ` +
    `taken at ${times.map(lengthInWords).join(", ")}. Answer about the ${of} and what happens in it, not the grid.`
  );
}

function lengthInWords(seconds: number): string {
  if (seconds < 60) return `${Number(seconds.toFixed(2))} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
