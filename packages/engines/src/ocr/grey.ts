import type { Pixels } from "@mediabus/media/image/pixels";

/** A byte for each pixel, row after row. */
export interface Grey {
  width: number;
  height: number;
  data: Uint8Array;
}

export type Raster = Grey | Pixels;

/** In levels of grey. Less would make print of the paper's grain. */
const leastContrast = 30;

export function toGrey(picture: Raster): Grey {
  const { width, height, data: colours } = picture;
  if (colours.length === width * height) return picture;
  const data = new Uint8Array(width * height);
  for (let i = 0, from = 0; i < data.length; i++, from += 3) {
    data[i] =
      (77 * (colours[from] as number) + 150 * (colours[from + 1] as number) + 29 * (colours[from + 2] as number)) >> 8;
  }
  return { width, height, data };
}

export function toPgm({ width, height, data }: Grey): Uint8Array {
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

/** One line as black print on white, whatever its colours. Its outermost pixels are taken for its ground. */
export function blackOnWhite({ width, height, data }: Grey, boldness: number): Grey {
  const rim = Uint8Array.from([...data.subarray(0, width), ...data.subarray(-width)]).sort();
  const ground = rim[width] as number;
  const shades = data.toSorted();
  const [darkest, lightest] = [
    shades[data.length >> 5] as number,
    shades[data.length - 1 - (data.length >> 5)] as number,
  ];
  const ink =
    ground - darkest >= lightest - ground
      ? Math.min(darkest, ground - leastContrast)
      : Math.max(lightest, ground + leastContrast);
  const scaled = Uint8ClampedArray.from(
    { length: 256 },
    (_, shade) => 255 * Math.max(0, (1.06 * (shade - ink)) / (ground - ink)) ** boldness,
  );
  return { width, height, data: data.map((shade) => scaled[shade] as number) };
}
