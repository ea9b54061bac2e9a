import { Group } from "./group.ts";

/** One phrase. People on different channels are different people. */
export interface Sample {
  group: Group;
  channel: number;
  /** Of a change of speaker ahead of it. */
  changeCost: number;
}

export interface Person {
  group: Group;
  channel: number;
}

/** Samples are taken in so many at a time and merged down to as many, so the work grows in proportion. */
const batchLength = 48;

/** Who says each sample. Each channel's are in order of time. */
export function cluster(samples: readonly Sample[], count?: number): Person[] {
  let people: Person[] = [];
  for (let first = 0; first < samples.length; first += batchLength) {
    people = merged([...people, ...samples.slice(first, first + batchLength)], batchLength, batchLength);
  }
  const [least, most] = [count ?? 1, count ?? batchLength];
  const first = assigned(samples, merged(people, least, most));
  return assigned(samples, merged(regrouped(samples, first), least, most));
}

/** Merges those that may be one person, down to `least`, and then others too, down to `most`. The cheapest go first. */
function merged(given: readonly Person[], least: number, most: number): Person[] {
  const people = new Set<Person>();
  let pairs: { a: Person; b: Person; cost: number; areTwo: boolean }[] = [];
  const add = (a: Person): void => {
    for (const b of people) if (a.channel === b.channel) pairs.push({ a, b, ...a.group.comparedWith(b.group) });
    people.add(a);
  };
  given.forEach(add);
  while (people.size > least && pairs.length > 0) {
    const { a, b, areTwo } = pairs.reduce((best, pair) =>
      (Number(pair.areTwo) - Number(best.areTwo) || pair.cost - best.cost) < 0 ? pair : best,
    );
    if (areTwo && people.size <= most) break;
    people.delete(a);
    people.delete(b);
    pairs = pairs.filter((pair) => people.has(pair.a) && people.has(pair.b));
    add({ group: Group.of([a.group, b.group]), channel: a.channel });
  }
  return [...people];
}

function regrouped(samples: readonly Sample[], speakers: readonly Person[]): Person[] {
  return [...Map.groupBy(samples, (_, index) => speakers[index] as Person)].map(([{ channel }, own]) => ({
    group: Group.of(own.map(({ group }) => group)),
    channel,
  }));
}

interface Path {
  person: Person;
  score: number;
  before?: Path;
}

/** The speakers that fit best, less the cost of each change. */
export function assigned(samples: readonly Sample[], people: readonly Person[]): Person[] {
  const bestOf = (paths: Path[]): Path | undefined => paths.toSorted((a, b) => b.score - a.score)[0];
  let paths: Path[] = [];
  for (const { group, channel, changeCost } of samples) {
    const best = bestOf(paths);
    const afterChange = (best?.score ?? 0) - changeCost;
    paths = people
      .filter((person) => person.channel === channel)
      .map((person) => {
        const same = paths.find((path) => path.person === person && path.score >= afterChange);
        return { person, before: same ?? best, score: (same?.score ?? afterChange) + person.group.fit(group) };
      });
  }
  const speakers: Person[] = [];
  for (let path = bestOf(paths); path; path = path.before) speakers.push(path.person);
  return speakers.reverse();
}
