import { mainAngle, type Region, turned } from "../region.ts";

/** For each pixel, how likely it is to be the core of a line of text, from 0 to 255. */
export interface Likelihoods {
  width: number;
  height: number;
  data: Uint8Array;
}

const textFrom = 0.3 * 255;
const leastMeanLikelihood = 0.55 * 255;
const leastPixels = 12;
/** The detector marks a line shrunk on every side, by its area over its perimeter times this. */
const growth = 1.6;
/** A shorter blob has no direction of its own, and takes the page's. */
const leastElongation = 3;

/** The region of each line that the detector marked. Which of its two ends is the start is left open. */
export function regionsIn(map: Likelihoods): Region[] {
  const blobs = findBlobs(map).map((pixels) => ({
    pixels,
    own: enclose(pixels, map.width, axisOf(pixels, map.width)),
  }));
  const isLong = ({ width, height }: Region): boolean => width > leastElongation * height;
  const pageAngle = mainAngle(blobs.map(({ own }) => own).filter(isLong));
  return blobs.map(({ pixels, own }) => {
    const region = isLong(own) ? own : enclose(pixels, map.width, pageAngle);
    const { width, height, angle } = region;
    const margin = (growth * width * height) / (width + height);
    const likeThePage = angle + Math.PI * Math.round((pageAngle - angle) / Math.PI);
    return { ...region, width: width + margin, height: height + margin, angle: likeThePage };
  });
}

/** The indexes of each group of touching pixels. */
function findBlobs({ width, data }: Likelihoods): number[][] {
  const left = Uint8Array.from(data);
  const blobs: number[][] = [];
  for (let seed = 0; seed < left.length; seed++) {
    if ((left[seed] ?? 0) < textFrom) continue;
    const blob: number[] = [];
    let total = 0;
    const take = (index: number): void => {
      if (index < 0 || index >= left.length || (left[index] ?? 0) < textFrom) return;
      total += left[index] ?? 0;
      left[index] = 0;
      blob.push(index);
    };
    take(seed);
    for (const index of blob) {
      if (index % width > 0) take(index - 1);
      if (index % width < width - 1) take(index + 1);
      take(index - width);
      take(index + width);
    }
    if (blob.length >= leastPixels && total / blob.length >= leastMeanLikelihood) blobs.push(blob);
  }
  return blobs;
}

/** The direction of greatest spread, from an eighth of a turn upwards to three eighths downwards. */
function axisOf(blob: number[], stride: number): number {
  let [sumX, sumY, sumXX, sumYY, sumXY] = [0, 0, 0, 0, 0];
  for (const index of blob) {
    const x = index % stride;
    const y = (index - x) / stride;
    sumX += x;
    sumY += y;
    sumXX += x * x;
    sumYY += y * y;
    sumXY += x * y;
  }
  const count = blob.length;
  const angle = Math.atan2(2 * (sumXY * count - sumX * sumY), (sumXX - sumYY) * count - sumX ** 2 + sumY ** 2) / 2;
  return angle < -Math.PI / 4 ? angle + Math.PI : angle;
}

function enclose(blob: number[], stride: number, angle: number): Region {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  let [start, end, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const index of blob) {
    const x = (index % stride) + 0.5;
    const y = Math.floor(index / stride) + 0.5;
    start = Math.min(start, x * cos + y * sin);
    end = Math.max(end, x * cos + y * sin);
    top = Math.min(top, y * cos - x * sin);
    bottom = Math.max(bottom, y * cos - x * sin);
  }
  const [width, height] = [end - start + 1, bottom - top + 1];
  return turned({ x: (start + end) / 2, y: (top + bottom) / 2, width, height, angle: 0 }, angle);
}
