type Work = () => Promise<void>;

interface Group {
  waiting: Map<string, Work>;
  running: number;
  /** How many had been started, of all groups, when it last had its turn. */
  lastTurn: number;
}

/** Runs a few things at once. The group whose last turn is longest ago is next, and each keeps its own order. */
export class FairQueue {
  readonly #groups = new Map<string, Group>();
  readonly #withWork = new Set<Group>();
  readonly #places: number;
  readonly #sparePlaces: number;
  #running = 0;
  #turns = 0;

  /** Spare places are for groups that have nothing running, so that they need not wait for another's long work. */
  constructor(places: number, sparePlaces = 0) {
    this.#places = places;
    this.#sparePlaces = sparePlaces;
  }

  /** Work whose id is already waiting keeps its place, and runs once. It must not reject. */
  add(name: string, id: string, work: Work): void {
    const group = this.#groups.get(name) ?? { waiting: new Map(), running: 0, lastTurn: 0 };
    this.#groups.set(name, group);
    this.#withWork.add(group);
    group.waiting.set(id, work);
    this.#startNext();
  }

  #startNext(): void {
    if (this.#running >= this.#places + this.#sparePlaces) return;
    const mayRun = [...this.#withWork].filter(({ running }) => this.#running < this.#places || running === 0);
    const [group] = mayRun.sort((a, b) => a.lastTurn - b.lastTurn);
    const [first] = group?.waiting ?? [];
    if (!group || !first) return;
    const [id, work] = first;
    group.waiting.delete(id);
    if (group.waiting.size === 0) this.#withWork.delete(group);
    group.lastTurn = ++this.#turns;
    group.running += 1;
    this.#running += 1;
    // Its stores answer at once, so a backlog would otherwise keep requests from being heard.
    setImmediate(async () => {
      await work();
      group.running -= 1;
      this.#running -= 1;
      this.#startNext();
    });
  }
}
