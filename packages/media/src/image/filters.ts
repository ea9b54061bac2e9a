/** Shrinks to fit a square, never enlarges, and makes the pixels square. */
export function fitWithin(edge: number): string {
  const factor = `min(1,${edge}/max(iw*sar,ih))`;
  return `scale=w='max(1,round(iw*sar*${factor}))':h='max(1,round(ih*${factor}))',setsar=1`;
}

/** Puts grey behind what is transparent: dark and light drawings both show on it. */
export function flatten(pixelFormat: string): string {
  if (!/^(ya|yuva|gbrap|pal8)|rgba|bgra|argb|abgr/.test(pixelFormat)) return "null";
  const backdrop = "lutrgb=r=176:g=176:b=176:a=255";
  return `format=rgba,split[picture][copy];[copy]${backdrop}[backdrop];[backdrop][picture]overlay=format=rgb`;
}

/** A frame carries its EXIF block and colour profile along, and the encoder would write them out. */
export const toJpeg = "sidedata=delete,scale=out_color_matrix=bt601:out_range=full,format=yuvj420p";

export const jpegQuality = ["-q:v", "3"];
