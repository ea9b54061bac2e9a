import type { Print } from "./voice-prints.ts";

/** The cohesion that a group is taken to have until its own windows, in pairs of seconds, outweigh it. */
const [usualCohesion, weightOfUsual] = [0.5, 2];
/** Windows that agree more than this say the same words again, which tells nothing of the voice. */
const mostCohesion = 0.7;
/** Two are different people if they are less alike than this, and to merge them would cost about a second of speech. */
const [sameFrom, leastCost] = [0.7, 1];

/** Windows that are taken for one person's. Sums are all that it keeps, so two merge in constant time. */
export class Group {
  readonly sum: Float32Array;
  /** The seconds of sound behind it. */
  readonly weight: number;
  readonly #squaredWeights: number;
  /** The mean cosine of two of its windows. */
  readonly #cohesion: number;

  private constructor(sum: Float32Array, weight: number, squaredWeights: number) {
    [this.sum, this.weight, this.#squaredWeights] = [sum, weight, squaredWeights];
    const [agreement, pairs] = [dot(sum, sum) - squaredWeights, weight ** 2 - squaredWeights];
    const cohesion = (agreement + usualCohesion * weightOfUsual) / (pairs + weightOfUsual);
    this.#cohesion = Math.min(Math.max(cohesion, 0.1), mostCohesion);
  }

  static ofWindow(print: Print, weight: number): Group {
    return new Group(
      print.map((value) => value * weight),
      weight,
      weight ** 2,
    );
  }

  static of(groups: readonly Group[]): Group {
    return groups.reduce((a, b) => {
      const sum = a.sum.map((value, index) => value + (b.sum[index] as number));
      return new Group(sum, a.weight + b.weight, a.#squaredWeights + b.#squaredWeights);
    });
  }

  /**
   * About 1 for the same person. No one cosine parts two people: it runs high in one room and low through noise. So
   * theirs across is set against each one's with itself.
   */
  likeness(other: Group): number {
    return dot(this.sum, other.sum) / (this.weight * other.weight * Math.sqrt(this.#cohesion * other.#cohesion));
  }

  /** `cost` is the fit that their windows would lose in one group. It takes some, so that a "yes" is no third person. */
  comparedWith(other: Group): { cost: number; areTwo: boolean } {
    const [own, others] = [dot(this.sum, this.sum), dot(other.sum, other.sum)];
    const cost = Math.sqrt(own) + Math.sqrt(others) - Math.sqrt(own + others + 2 * dot(this.sum, other.sum));
    return { cost, areTwo: cost > leastCost && this.likeness(other) < sameFrom };
  }

  /** How well a phrase fits this voice, the more so the longer it is. */
  fit(phrase: Group): number {
    return dot(this.sum, phrase.sum) / (Math.sqrt(dot(this.sum, this.sum)) || 1);
  }
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] as number) * (b[index] as number);
  return total;
}
