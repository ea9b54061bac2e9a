import { type Loss, timeInWords } from "../loss.ts";
import type { Finding } from "./finding.ts";
import { cutLosses } from "./passages.ts";

/** All that a whole file's text lacks, in the words that a result has for it. */
export function finalLosses({ losses = [], passages }: Finding): Loss[] {
  const isRestKnown = losses.every(({ code }) => ["doubtful", "guessedEncoding", "unknownSpeakers"].includes(code));
  return [...losses.map(withTimes), ...cutLosses(passages, isRestKnown)];
}

/** Only now are they on the whole recording's clock. */
function withTimes(loss: Loss): Loss {
  const [from, to] = [loss.start, loss.end].map((seconds) =>
    seconds === undefined ? undefined : timeInWords(seconds),
  );
  if (!from) return loss;
  const when = !to ? `from ${from} on` : from === to ? `at ${from}` : `${from} to ${to}`;
  return { ...loss, message: loss.message.replace(/\.?$/, ` (${when}).`) };
}
