import type { Box } from "../layout/page.ts";
import { highest, sum } from "./statistics.ts";

/** A rectangle about its centre. Its width runs along the text, at `angle` radians clockwise from left-to-right. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
  angle: number;
}

export interface Text {
  text: string;
  /** From 0 to 1. */
  confidence: number;
  /** It looks like writing in a script that its reader lacks. */
  seemsForeign?: boolean;
}

export interface Word extends Text {
  /** Its two ends, as shares of its line's width from the left. */
  from: number;
  to: number;
  /** Its reader could as well have written something else. */
  isDoubted?: boolean;
}

/** Words that stand together on one baseline. A table's row is several lines. */
export interface Line extends Text {
  region: Region;
  /** From left to right. */
  words: Word[];
  /** Its shapes show that it is print, whether or not it could be read. */
  isEvident?: boolean;
}

export function regionOf({ left, top, right, bottom }: Box): Region {
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top, angle: 0 };
}

export function whole({ width, height }: { width: number; height: number }): Region {
  return regionOf({ left: 0, top: 0, right: width, bottom: height });
}

/** The upright box around a region. */
export function boundsOf({ x, y, width, height, angle }: Region): Box {
  const [cos, sin] = [Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle))];
  const [across, down] = [(width * cos + height * sin) / 2, (width * sin + height * cos) / 2];
  return { left: x - across, top: y - down, right: x + across, bottom: y + down };
}

/** Left, top, width and height in the original, of which `picture` has `scale` pixels for each. */
export function boxIn(picture: { width: number; height: number }, bounds: Box, scale: number): number[] {
  const within = (value: number, limit: number): number => Math.round(Math.min(Math.max(value, 0), limit) / scale);
  const [left, top] = [within(bounds.left, picture.width), within(bounds.top, picture.height)];
  return [left, top, within(bounds.right, picture.width) - left, within(bounds.bottom, picture.height) - top];
}

/** The region once the whole plane is turned about its origin. */
export function turned(region: Region, by: number): Region {
  const { x, y, angle } = region;
  const [cos, sin] = [Math.cos(by), Math.sin(by)];
  return { ...region, x: x * cos - y * sin, y: x * sin + y * cos, angle: angle + by };
}

export function scaled({ x, y, width, height, angle }: Region, by: number): Region {
  return { x: x * by, y: y * by, width: width * by, height: height * by, angle };
}

export function upsideDown(region: Region): Region {
  return { ...region, angle: region.angle + Math.PI };
}

/** Whether the centre of `other` lies in a region. */
export function covers({ x, y, width, height, angle }: Region, other: Region): boolean {
  const offset = turned({ ...other, x: other.x - x, y: other.y - y }, -angle);
  return Math.abs(offset.x) <= width / 2 && Math.abs(offset.y) <= height / 2;
}

/** The direction that most of the text runs in. Long lines count for more. */
export function mainAngle(regions: readonly Region[]): number {
  const support = ({ angle }: Region): number =>
    sum(regions.map((other) => other.width * Math.exp(-40 * Math.abs(Math.sin((other.angle - angle) / 2)))));
  return highest(longest(regions, 30), support)?.angle ?? 0;
}

export function longest(regions: readonly Region[], count: number): Region[] {
  return regions.toSorted((a, b) => b.width / b.height - a.width / a.height).slice(0, count);
}
