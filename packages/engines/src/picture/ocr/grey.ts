import type { Pixels } from "@mediabus/media/image/pixels";

/** A byte for each pixel, row after row. */
export interface Grey {
  width: number;
  height: number;
  data: Uint8Array;
}

export function toGrey({ width, height, data: colours }: Pixels): Grey {
  const data = new Uint8Array(width * height);
  for (let i = 0; i < data.length; i++) {
    data[i] = (77 * (colours[3 * i] ?? 0) + 150 * (colours[3 * i + 1] ?? 0) + 29 * (colours[3 * i + 2] ?? 0)) >> 8;
  }
  return { width, height, data };
}

export function toPgm({ width, height, data }: Grey): Uint8Array {
  return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), data]);
}

/**
 * Makes text dark on white, whatever its colours: each pixel is as dark as it differs from the median of the square
 * around it. So dark mode, both colours of a chat's bubbles and a shadow on paper all come out alike.
 */
export function inkOf({ width, height, data }: Grey, radius: number): Grey {
  const ink = new Uint8Array(data.length);
  const counts = new Int32Array(256);
  // A few of the square's rows tell its median as well as all do.
  const offsets = Array.from({ length: 15 }, (_, index) => Math.round(((index - 7) * radius) / 7));
  const half = (offsets.length * (2 * radius + 1)) / 2;
  for (let y = 0; y < height; y++) {
    const rows = Int32Array.from(offsets, (offset) => Math.min(Math.max(y + offset, 0), height - 1) * width);
    let [median, darker] = [0, 0];
    counts.fill(0);
    const count = (x: number, change: number): void => {
      const column = x < 0 ? 0 : x < width ? x : width - 1;
      for (let i = 0; i < rows.length; i++) {
        const value = data[(rows[i] as number) + column] as number;
        counts[value] = (counts[value] as number) + change;
        darker += change & ((value - median) >> 31);
      }
    };
    for (let x = -radius; x < radius; x++) count(x, 1);
    for (let x = 0; x < width; x++) {
      count(x + radius, 1);
      while (darker > half) darker -= counts[--median] as number;
      while (darker + (counts[median] as number) < half) darker += counts[median++] as number;
      ink[y * width + x] = darkness[Math.abs((data[y * width + x] as number) - median)] as number;
      count(x - radius, -1);
    }
  }
  return { width, height, data: ink };
}

/** Faint print comes out nearly as dark as bold print, since Tesseract has one threshold for a page. */
const darkness = Uint8Array.from({ length: 256 }, (_, difference) => 255 * Math.exp(-((difference / 110) ** 1.5)));

/** One line as dark on light. Most of its pixels are background, so the ink draws the mean to its own side. */
export function darkOnLight(line: Grey): Grey {
  const median = line.data.toSorted()[line.data.length >> 1] ?? 0;
  const mean = line.data.reduce((total, value) => total + value, 0) / line.data.length;
  return mean > median ? { ...line, data: line.data.map((value) => 255 - value) } : line;
}
