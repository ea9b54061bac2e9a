type Work = () => Promise<void>;

/** Runs a few things at once. Groups take turns, and each keeps its own order. */
export class FairQueue {
  /** In the order of their turns. */
  readonly #groups = new Map<string, Map<string, Work>>();
  #freePlaces: number;

  constructor(concurrency: number) {
    this.#freePlaces = concurrency;
  }

  /** Work whose id is already waiting keeps its place, and runs once. It must not reject. */
  add(group: string, id: string, work: Work): void {
    this.#groups.set(group, (this.#groups.get(group) ?? new Map<string, Work>()).set(id, work));
    this.#startNext();
  }

  #startNext(): void {
    const [next] = this.#groups;
    const [first] = next?.[1] ?? [];
    if (!next || !first || this.#freePlaces === 0) return;
    const [[group, waiting], [id, work]] = [next, first];
    waiting.delete(id);
    this.#groups.delete(group);
    if (waiting.size > 0) this.#groups.set(group, waiting);
    this.#freePlaces -= 1;
    // Its stores answer at once, so a backlog would otherwise keep requests from being heard.
    setImmediate(async () => {
      await work();
      this.#freePlaces += 1;
      this.#startNext();
    });
  }
}
