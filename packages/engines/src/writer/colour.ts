import type { Marks } from "./model.ts";

/** As `0xRRGGBB`. */
export type Colour = number;

export const [black, white]: [Colour, Colour] = [0x000000, 0xffffff];

/** In each channel, of 255. Pale grey on white is faint, but it is there to be read. */
const maxUnseenDifference = 12;
const maxBlack = 48;

export function channelsOf(colour: Colour): [red: number, green: number, blue: number] {
  return [colour >> 16, (colour >> 8) & 255, colour & 255];
}

/** Text in the colour of its ground is hidden, and black on black is blacked out. Nothing where either is unknown. */
export function concealmentOf(ink: Colour | undefined, ground: Colour | undefined): Marks["concealment"] {
  if (ink === undefined || ground === undefined) return undefined;
  const behind = channelsOf(ground);
  if (channelsOf(ink).some((level, at) => Math.abs(level - (behind[at] ?? 0)) > maxUnseenDifference)) return undefined;
  return Math.max(...behind) <= maxBlack ? "redacted" : "hidden";
}
