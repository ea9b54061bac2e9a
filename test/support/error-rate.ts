export interface Score {
  errors: number;
  /** The reference's length: in characters for Chinese and Japanese, else in words. */
  units: number;
}

/** Case and punctuation are ignored. Nothing else is: `25` for "twenty-five" is an error, for every engine alike. */
export function unitsOf(text: string, language: string) {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, " ");
  return plain.match(["zh", "ja"].includes(language) ? /\S/gu : /\S+/g) ?? [];
}

export function score(reference: string, transcript: string, language: string): Score {
  const [expected, heard] = [unitsOf(reference, language), unitsOf(transcript, language)];
  return { errors: editDistance(expected, heard), units: expected.length };
}

/** The fewest substitutions, insertions and deletions that turn one into the other. */
export function editDistance(expected: string[], heard: string[]): number {
  let row = Array.from({ length: heard.length + 1 }, (_, index) => index);
  for (const [i, unit] of expected.entries()) {
    const next = [i + 1];
    for (const [j, other] of heard.entries()) {
      next.push(Math.min(row[j] + (unit === other ? 0 : 1), row[j + 1] + 1, next[j] + 1));
    }
    row = next;
  }
  return row[heard.length];
}

export function percentWrong(scores: Score[]) {
  const total = (key: keyof Score) => scores.reduce((sum, each) => sum + each[key], 0);
  return (100 * total("errors")) / total("units");
}

/** A transcript loops if it says the same few words four times running, or a stretch of 30 characters or more twice. */
export function loops(transcript: string, language: string) {
  const text = `${unitsOf(transcript, language).join(" ")} `;
  return /(.{6,30}?)\1{3}|(.{30,400}?)\2/u.test(text);
}
