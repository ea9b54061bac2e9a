import type { Pixels } from "@mediabus/media/image/pixels";

/** A byte for each pixel, row after row. */
export interface Grey {
  width: number;
  height: number;
  data: Uint8Array;
}

export type Raster = Grey | Pixels;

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

/**
 * Makes text dark on white, whatever its colours: each pixel is as dark as it differs from the median around it. So
 * dark mode, both colours of a chat's bubbles and a shadow on paper all come out alike.
 */
export function inkOf(grey: Grey, radius: number): Grey {
  // The median of a whole square would take a bubble's corners for ink.
  const { data } = medianOfRows(medianOfRows(grey, radius), radius);
  for (let i = 0; i < data.length; i++) data[i] = darkness[Math.abs((grey.data[i] ?? 0) - (data[i] ?? 0))] ?? 0;
  return { ...grey, data };
}

/** The running median of each row. Rows come out as columns, so a second pass does the other direction. */
function medianOfRows({ width, height, data }: Grey, radius: number): Grey {
  const medians = new Uint8Array(data.length);
  const counts = new Int32Array(256);
  for (let y = 0; y < height; y++) {
    let [median, darker, total] = [0, 0, 0];
    counts.fill(0);
    const count = (x: number, change: number): void => {
      if (x < 0 || x >= width) return;
      const value = data[y * width + x] as number;
      counts[value] = (counts[value] as number) + change;
      total += change;
      if (value < median) darker += change;
    };
    for (let x = 0; x < radius; x++) count(x, 1);
    for (let x = 0; x < width; x++) {
      count(x + radius, 1);
      while (2 * darker > total) darker -= counts[--median] as number;
      while (2 * (darker + (counts[median] as number)) < total) darker += counts[median++] as number;
      medians[x * height + y] = median;
      count(x - radius, -1);
    }
  }
  return { width: height, height: width, data: medians };
}

/** Faint print comes out nearly as dark as bold print, since Tesseract has one threshold for a page. */
const darkness = Uint8Array.from({ length: 256 }, (_, difference) => 255 * Math.exp(-((difference / 110) ** 1.5)));

/** One line as dark on light. Most of its pixels are background, so the ink draws the mean to its own side. */
export function darkOnLight(line: Grey): Grey {
  const median = line.data.toSorted()[line.data.length >> 1] ?? 0;
  const mean = line.data.reduce((total, value) => total + value, 0) / line.data.length;
  return mean > median ? { ...line, data: line.data.map((value) => 255 - value) } : line;
}
