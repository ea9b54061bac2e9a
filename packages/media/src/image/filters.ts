/** Shrinks to fit a square, never enlarges, and makes the pixels square. */
export function fitWithin(edge: number): string {
  const factor = `min(1,${edge}/max(iw*sar,ih))`;
  return `scale=w='max(1,round(iw*sar*${factor}))':h='max(1,round(ih*${factor}))',setsar=1`;
}

/** Like `fitWithin`. Given a canvas, it is that which fits, and the picture stands in its middle. */
export function fitOn(canvas: { width: number; height: number } | undefined, edge: number): string {
  if (!canvas) return fitWithin(edge);
  const factor = Math.min(1, edge / Math.max(canvas.width, canvas.height));
  const size = [canvas.width, canvas.height].map((side) => 2 * Math.ceil((side * factor) / 2)).join(":");
  return `scale=${size}:force_original_aspect_ratio=decrease:force_divisible_by=2:reset_sar=1,pad=${size}:-1:-1`;
}

export function hasAlpha(pixelFormat: string): boolean {
  return /^(ya|yuva|gbrap|pal8)|rgba|bgra|argb|abgr/.test(pixelFormat);
}

/** The start of a graph: a stream, joined with the stream that holds its transparency if there is one. */
export function withAlphaPlane(stream: string, alpha: string | undefined): string {
  if (!alpha) return `[${stream}]null`;
  const plane = `[${alpha}]format=gray[anySize];[anySize][size]scale=rw:rh[plane]`;
  return `[${stream}]split[colour][size];${plane};[colour][plane]alphamerge`;
}

/** Puts grey behind what is transparent: dark and light drawings both show on it. */
export function flatten(pixelFormat: string): string {
  if (!hasAlpha(pixelFormat)) return "null";
  const backdrop = "lutrgb=r=176:g=176:b=176:a=255";
  return `format=rgba,split[picture][copy];[copy]${backdrop}[backdrop];[backdrop][picture]overlay=format=rgb`;
}

/** PQ to linear light with white at 1, a soft roll-off above it, and a display's gamma. */
const pqCurve =
  "st(0,pow(clipval/255,0.012683));st(1,49*pow(max(ld(0)-0.8359,0)/(18.8516-18.6875*ld(0)),6.2774));" +
  "255*pow(ld(1)/(ld(1)+0.4),1/2.2)";
const narrowGamut = "colorchannelmixer=1.66:-0.59:-0.07:0:-0.12:1.13:-0.01:0:-0.02:-0.1:1.12:0";

/**
 * HDR shown as it is stored looks washed out. This is a rough cure, but ffmpeg's exact one takes seconds to set up.
 * HLG, which phones record, is made to look right without a curve.
 */
export function toneMap(transfer: string | undefined): string {
  if (transfer === "arib-std-b67") return `format=rgb24,${narrowGamut}`;
  if (transfer !== "smpte2084") return "null";
  return `format=rgb24,lutrgb=r='${pqCurve}':g='${pqCurve}':b='${pqCurve}',${narrowGamut}`;
}

/** A frame carries its EXIF block and colour profile along, and the encoder would write them out. */
export const toJpeg = "sidedata=delete,scale=out_color_matrix=bt601:out_range=full,format=yuvj420p";

export const jpegQuality = ["-q:v", "3"];
