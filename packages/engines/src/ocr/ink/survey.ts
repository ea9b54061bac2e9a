import { countOf, encloses, grown, heightOf, meets, widthOf } from "../../layout/geometry.ts";
import type { Box } from "../../layout/page.ts";
import type { Grey } from "../grey.ts";
import { type Blot, blotsOf } from "./blots.ts";
import { type Chain, chainsOf, Shelves } from "./chains.ts";
import { type Edges, edgesOf } from "./edges.ts";
import { pieceLength, type Straight, straightsOf } from "./straights.ts";

/** What the ink of a level sheet shows with no model run. */
export interface Survey {
  /** Whatever looks like a line of print. */
  chains: Chain[];
  /** Rules and the sides of shading, but also the long strokes of large letters. */
  straights: Straight[];
  /** What is too large to be a letter. */
  drawings: Box[];
  /** These two are without the rules. */
  blots: Shelves<Blot>;
  edges: Edges;
  /** The height of the usual letter. */
  usual: number;
}

const leastHeight = 6;
/** In letters' heights. No stroke of a title is this long. */
const ruleLength = 7;
/** A photo of leaves has far more, and the largest stand for them. */
const maxBlots = 30_000;

export function surveyOf(grey: Grey): Survey {
  const edges = edgesOf(grey);
  const usual = usualHeightOf(blotsOf(edges));
  const straights = straightsOf(grey, 2 * usual, 1.5 * usual);
  const rules = rulesAmong(straights, usual);
  for (const rule of rules) erase(rule, edges);

  const shelves = new Shelves<Straight>();
  for (const rule of rules) shelves.add(rule, grown(rule, pieceLength));
  const isParted = (a: Box, b: Box): boolean => {
    const [from, to, y] = [Math.min(a.right, b.right), Math.max(a.left, b.left), (b.top + b.bottom) / 2];
    const between = ({ isLevel, left, top, bottom }: Straight): boolean =>
      !isLevel && from <= left && left <= to && top < y && y < bottom;
    return to - from > 2 && shelves.near({ top: y, bottom: y }).some(between);
  };
  // The corners and round ends of a frame are left when its sides are gone.
  const isRemnant = (blot: Blot): boolean =>
    shelves
      .near(blot)
      .some((rule) => endsOf(rule).some((end) => meets(grown(end, pieceLength), blot)) && !isLetterLike(blot, usual));
  const blots = blotsOf(edges)
    .sort((a, b) => b.pixels - a.pixels)
    .slice(0, maxBlots)
    .filter((blot) => !isRemnant(blot));

  const large = blots.filter((blot) => heightOf(blot) > 1.7 * usual && widthOf(blot) > 1.7 * usual);
  const all = new Shelves<Blot>();
  for (const blot of blots) all.add(blot, blot);
  const frames = new Set(large.filter((blot) => isFrame(blot, all.near(blot), usual)));
  const chains = chainsOf(
    blots.filter((blot) => !frames.has(blot)),
    usual,
    isParted,
  );
  const lettered = new Set(chains.flatMap(({ letters }) => (letters.length > 2 ? letters : [])));
  return {
    chains: chains.filter(({ band }) => band.bottom - band.top >= Math.min(leastHeight, usual / 4)),
    straights,
    drawings: large.filter((blot) => !lettered.has(blot)),
    blots: all,
    edges,
    usual,
  };
}

/** Specks outnumber letters on a dirty scan, so each blot counts by its height. */
function usualHeightOf(blots: readonly Blot[]): number {
  const heights = blots
    .map(heightOf)
    .filter((height) => height >= leastHeight)
    .sort((a, b) => a - b);
  const weightOf = (height: number): number => Math.min(height, 40);
  let left = heights.reduce((total, height) => total + weightOf(height), 0) / 2;
  for (const height of heights) {
    left -= weightOf(height);
    if (left <= 0) return height;
  }
  return leastHeight;
}

/** The long ones, and those that run from one of them to another. */
function rulesAmong(straights: readonly Straight[], usual: number): Straight[] {
  const long = new Set(straights.filter((straight) => widthOf(straight) + heightOf(straight) >= ruleLength * usual));
  const [level, upright] = [true, false].map((isLevel) => [...long].filter((rule) => rule.isLevel === isLevel));
  const isTied = (straight: Straight): boolean =>
    endsOf(straight).every((end) =>
      (straight.isLevel ? upright : level)?.some((rule) => meets(grown(rule, 2 * pieceLength), end)),
    );
  return straights.filter((straight) => long.has(straight) || isTied(straight));
}

function erase({ isLevel, pieces }: Straight, { width, data }: Edges): void {
  const [along, across] = isLevel ? [1, width] : [width, 1];
  for (const start of pieces) {
    for (let i = -pieceLength; i < 2 * pieceLength; i++) data[start + i * along] = data[start + i * along - across] = 0;
  }
}

/** A letter's holes are few, and large for it. */
function isFrame(blot: Blot, near: readonly Blot[], usual: number): boolean {
  const inner = countOf(near, (other) => other !== blot && encloses(blot, other) && heightOf(other) > usual / 2);
  const isHollow = blot.pixels < 3 * (widthOf(blot) + heightOf(blot)) * 1.6;
  return (
    inner > 2 + (2 * widthOf(blot)) / heightOf(blot) ||
    (inner > 2 && isHollow) ||
    widthOf(blot) * heightOf(blot) > 40 * usual * blot.pixels
  );
}

function isLetterLike(blot: Blot, usual: number): boolean {
  return (
    heightOf(blot) > 0.6 * usual && heightOf(blot) < 1.5 * usual && blot.pixels > 2.5 * (widthOf(blot) + heightOf(blot))
  );
}

function endsOf({ left, right, top, bottom }: Box): Box[] {
  return [
    { left, right: left, top, bottom: top },
    { left: right, right, top: bottom, bottom },
  ];
}
