export interface Candidate {
  seconds: number;
  /** The frame as a few dozen RGB pixels a side. */
  thumbnail: Uint8Array;
  /** Set for a frame that stays on screen, as in a screen recording. */
  heldSeconds?: number;
}

/** A frame whose every value stays this close to another's is the same picture, give or take the codec's noise. */
const sameWithin = 12;
/** Two screens that each stay may differ in no more than a line of small text. */
const heldSameWithin = 4;
const darkUpTo = 24;
/** Frames that differ this much on average show different scenes. */
const newSceneFrom = 32;
/** A new scene counts as much as a gap of this share of the length. */
const newSceneWorth = 0.25;

/**
 * Picks up to `count` frames, in order of time. Each next one is the frame least like those already chosen, in looks
 * and in time together, so a new scene comes before more of an old one, and the whole length is covered. A
 * frame that stays on screen counts for more, the longer it does.
 */
export function chooseFrames<Frame extends Candidate>(candidates: readonly Frame[], count: number): Frame[] {
  const lit = candidates.filter(({ thumbnail }) => thumbnail.some((value) => value > darkUpTo));
  let left = lit.length > 0 ? lit : candidates;
  const span = (candidates.at(-1)?.seconds ?? 0) - (candidates[0]?.seconds ?? 0) || 1;
  const distance = (a: Frame, b: Frame): number =>
    Math.min(meanDifference(a, b) / newSceneFrom, 1) * newSceneWorth + Math.abs(a.seconds - b.seconds) / span;
  const stay = ({ heldSeconds }: Frame): number => (heldSeconds ? newSceneWorth + heldSeconds / span : 0);

  const chosen: Frame[] = [];
  for (let next = left[0]; next && chosen.length < count; ) {
    const latest = next;
    chosen.push(latest);
    left = left.filter((frame) => !looksTheSame(frame, latest));
    const novelty = left.map((frame) => stay(frame) + Math.min(...chosen.map((other) => distance(frame, other))));
    next = left[novelty.indexOf(Math.max(...novelty))];
  }
  return chosen.sort((a, b) => a.seconds - b.seconds);
}

function differences(a: Candidate, b: Candidate): Uint8Array {
  return a.thumbnail.map((value, index) => Math.abs(value - (b.thumbnail[index] ?? 0)));
}

function meanDifference(a: Candidate, b: Candidate): number {
  return differences(a, b).reduce((total, difference) => total + difference, 0) / a.thumbnail.length;
}

function looksTheSame(a: Candidate, b: Candidate): boolean {
  const within = a.heldSeconds || b.heldSeconds ? heldSameWithin : sameWithin;
  return differences(a, b).every((difference) => difference <= within);
}
