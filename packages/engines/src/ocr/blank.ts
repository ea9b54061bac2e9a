import type { Pixels } from "@mediabus/media/image/pixels";
import { median } from "./statistics.ts";

/** The side of the squares that are compared, in which a camera's noise evens out and a thin stroke still shows. */
const side = 4;
/** Levels of a colour: between two squares side by side, and over the whole, which a lens darkens towards its corners. */
const [cleanStep, maxRange] = [6, 40];
const maxGrain = 8;

/** Whether a picture shows nothing at all: one colour, as of a covered lens or an empty page. */
export function isBlank({ width, height, data }: Pixels): boolean {
  const maxStep = cleanStep + Math.min(grainOf(data), maxGrain);
  const above = new Float32Array(3 * Math.ceil(width / side));
  const [least, most] = [new Float32Array(3).fill(255), new Float32Array(3)];
  for (let y = 0; y < height; y += side) {
    for (let x = 0, place = 0; x < width; x += side) {
      const [left, top] = [Math.max(Math.min(x, width - side), 0), Math.max(Math.min(y, height - side), 0)];
      const [right, bottom] = [Math.min(left + side, width), Math.min(top + side, height)];
      for (let colour = 0; colour < 3; colour++, place++) {
        let total = 0;
        for (let row = top; row < bottom; row++) {
          for (let column = left; column < right; column++)
            total += data[3 * (row * width + column) + colour] as number;
        }
        const mean = total / ((right - left) * (bottom - top));
        if (y > 0 && Math.abs(mean - (above[place] as number)) > maxStep) return false;
        if (x > 0 && Math.abs(mean - (above[place - 3] as number)) > maxStep) return false;
        above[place] = mean;
        least[colour] = Math.min(least[colour] as number, mean);
        most[colour] = Math.max(most[colour] as number, mean);
      }
    }
  }
  return most.every((level, colour) => level - (least[colour] as number) <= maxRange);
}

/** How much a pixel usually differs from the next. */
function grainOf(data: Uint8Array): number {
  const places = Array.from({ length: 200 }, (_, index) => Math.floor((index * (data.length - 3)) / 200));
  return median(places.map((at) => Math.abs((data[at] ?? 0) - (data[at + 3] ?? 0))));
}
