import { cutOut } from "../cut-out.ts";
import type { Grey } from "../grey.ts";
import { whole } from "../region.ts";
import { highest } from "../statistics.ts";
import { type Edges, edgesOf } from "./edges.ts";

const degree = Math.PI / 180;
const maxPoints = 20_000;
const previewPixels = 0.7e6;

/** The direction of a picture's rows if they run more or less across it, and if they run down it. */
export function slopesOf(grey: Grey): [level: number, steep: number] {
  const scale = Math.min(Math.sqrt(previewPixels / (grey.width * grey.height)), 1);
  const edges = edgesOf(cutOut(grey, whole(grey), Math.ceil(grey.width * scale), Math.ceil(grey.height * scale)));
  return [slopeOf(edges, 0), slopeOf(edges, Math.PI / 2)];
}

/** The direction, within an eighth of a turn of `around`, along which the ink falls into the sharpest rows. */
function slopeOf({ width, height, data }: Edges, around: number): number {
  const dark: number[] = [];
  for (let index = 0; index < data.length; index++) if (data[index]) dark.push(index);
  // The golden ratio spreads the sample without any pattern that could pass for rows.
  const points = Array.from({ length: Math.min(dark.length, maxPoints) }, (_, i) => {
    const index = dark[Math.floor(((i * 0.6180339887) % 1) * dark.length)] ?? 0;
    return { x: index % width, y: Math.floor(index / width) };
  });
  const sharpness = (angle: number): number => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const rows = new Int32Array(width + height + 1);
    for (const { x, y } of points) {
      const row = (y * cos - x * sin + width + height) >> 1;
      rows[row] = (rows[row] ?? 0) + 1;
    }
    return rows.reduce((total, count, row) => total + (count - (rows[row - 2] ?? 0)) ** 2, 0);
  };
  // Nearest first, so that a tie leaves the picture as it is.
  const search = (middle: number, step: number, steps: number): number => {
    const angles = Array.from({ length: 2 * steps + 1 }, (_, i) => middle + step * Math.ceil(i / 2) * (i % 2 ? 1 : -1));
    return highest(angles, sharpness) ?? middle;
  };
  return search(search(around, degree, 45), degree / 5, 4);
}
