import { boundsOf, heightOf, overlapOf, widthOf } from "../../layout/geometry.ts";
import type { Box } from "../../layout/page.ts";
import { median } from "../statistics.ts";
import type { Blot } from "./blots.ts";

/** Blots in a row, as a line of print makes them. Its box also holds their dots and accents. */
export interface Chain extends Box {
  letters: Blot[];
  /** Where its last few letters have their tops and bottoms. */
  band: Pick<Box, "top" | "bottom">;
}

/** In letters' heights: the widest space within a line. */
const maxGap = 1.5;
/** A bracket is about this much taller than a small letter. Two lines that touch are taller. */
const maxHeightRatio = 2.1;
const faintBelow = 0.3;

/** Finds what is near a height without looking at everything. */
export class Shelves<Item> {
  readonly #shelves: Set<Item>[] = [];

  add(item: Item, { top, bottom }: Chain["band"]): void {
    for (let shelf = Math.max(top, 0) >> 4; shelf <= bottom >> 4; shelf++) {
      this.#shelves[shelf] = (this.#shelves[shelf] ?? new Set()).add(item);
    }
  }

  near({ top, bottom }: Chain["band"]): Item[] {
    return [...new Set(this.#shelves.slice(Math.max(top, 0) >> 4, (bottom >> 4) + 1).flatMap((shelf) => [...shelf]))];
  }
}

const depthOf = ({ top, bottom }: Chain["band"]): number => bottom - top;
const sharedDepth = (a: Chain["band"], b: Chain["band"]): number =>
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

/** `usual` is the height of the page's usual letter, and `isParted` tells whether a rule stands between two. */
export function chainsOf(blots: readonly Blot[], usual: number, isParted: (a: Box, b: Box) => boolean): Chain[] {
  const lines: Chain[] = [];
  const shelves = new Shelves<Chain>();
  const weightOf = (chain: Chain): number =>
    Math.min(widthOf(chain), 2 * chain.letters.length * heightOf(chain)) * Math.min(depthOf(chain.band), usual) ** 2;
  for (const chain of linked(blots, isParted).sort((a, b) => weightOf(b) - weightOf(a))) {
    if (isDashedRule(chain, usual)) continue;
    const reach = { top: chain.top - usual, bottom: chain.bottom + usual };
    const hosts = shelves
      .near(reach)
      .filter((line) => line.letters.length > 0 && belongsTo(chain, line, usual) && !isParted(chain, line));
    const [host = chain, ...others] = hosts.sort((a, b) => sharedDepth(b, chain) - sharedDepth(a, chain));
    if (host === chain) lines.push(chain);
    else absorb(host, chain);
    // A mark may close the gap between two halves of a line.
    for (const other of others.filter((other) => belongsTo(other, host, usual) && !isParted(other, host))) {
      absorb(host, other);
      other.letters = [];
    }
    shelves.add(host, host);
  }
  return lines.filter(({ letters }) => letters.length > 0);
}

/** Each blot follows the nearest on its left that is as high and level with it. */
function linked(blots: readonly Blot[], isParted: (a: Box, b: Box) => boolean): Chain[] {
  const chains: Chain[] = [];
  const shelves = new Shelves<Chain>();
  for (const blot of blots.toSorted((a, b) => a.left - b.left)) {
    let [best, bestShare]: [Chain | undefined, number] = [undefined, 0];
    for (const chain of shelves.near(blot)) {
      const [low, high] = [
        Math.min(heightOf(blot), depthOf(chain.band)),
        Math.max(heightOf(blot), depthOf(chain.band)),
      ];
      const shared = sharedDepth(blot, chain.band);
      if (blot.left - chain.right > maxGap * high || high > maxHeightRatio * low || shared < 0.6 * low) continue;
      const contrasts = [blot.contrast, (chain.letters.at(-1) as Blot).contrast];
      if (Math.min(...contrasts) < faintBelow * Math.max(...contrasts) && shared < 0.8 * high) continue;
      if (shared / high > bestShare && !isParted(chain, blot)) [best, bestShare] = [chain, shared / high];
    }
    const chain = best ?? { ...blot, letters: [], band: blot };
    if (!best) chains.push(chain);
    chain.letters.push(blot);
    const last = chain.letters.slice(-5);
    chain.band = { top: median(last.map(({ top }) => top)), bottom: median(last.map(({ bottom }) => bottom)) };
    if (last.length < 3) chain.band = boundsOf(last);
    Object.assign(chain, boundsOf([chain, blot]));
    shelves.add(chain, blot);
  }
  for (const chain of chains) chain.band = bandOf(chain.letters);
  return chains;
}

/** From the tops of the taller letters to the baseline. */
function bandOf(letters: readonly Blot[]): Chain["band"] {
  const tops = letters.map(({ top }) => top).sort((a, b) => a - b);
  return { top: tops[letters.length >> 2] as number, bottom: median(letters.map(({ bottom }) => bottom)) };
}

function isDashedRule(chain: Chain, usual: number): boolean {
  return depthOf(chain.band) < 0.45 * usual && widthOf(chain) > 3 * usual;
}

/** More of the same line, a mark beside or over its letters, or letters that touch the next line's. */
function belongsTo(chain: Chain, line: Chain, usual: number): boolean {
  const [own, height] = [depthOf(chain.band), depthOf(line.band)];
  const [gap, shared] = [-overlapOf(chain, line), sharedDepth(chain.band, line.band)];
  if (gap > maxGap * height) return false;
  // Specks, creases and a bubble's corners are far fainter than the print beside them. Faded letters are as high as it.
  const isLevel = own > 0.6 * height && own < 1.3 * height && shared > 0.8 * own;
  if (!isLevel && (chain.letters[0] as Blot).contrast < faintBelow * (line.letters[0] as Blot).contrast) return false;
  // A barcode's figures are a line of their own.
  if (chain.letters.length > 3 && own > 0.7 * usual && own < 0.5 * height) return false;
  // A frame or a picture does not take in the print that it holds.
  if (line.letters.length < 3 && height > 2.5 * usual && own < 0.15 * height) return false;
  if (own > 1.6 * height)
    return own < 3.2 * height && shared > 0.8 * height && widthOf(chain) < widthOf(line) && gap < height / 2;
  if (shared >= 0.5 * own) return true;
  const isSmall = own < 0.62 * height && widthOf(chain) < Math.max(widthOf(line) / 2, 2 * height);
  return isSmall && gap < height / 2 && shared > -(chain.top < line.band.top ? 0.3 : 0.22) * height;
}

function absorb(line: Chain, chain: Chain): void {
  const [own, height] = [depthOf(chain.band), depthOf(line.band)];
  const { left, right } = chain;
  Object.assign(line, boundsOf([line, own > 1.6 * height ? { ...line, left, right } : chain]));
  if (own > 0.6 * height && own <= 1.6 * height) line.letters.push(...chain.letters);
}
