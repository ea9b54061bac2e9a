// Parakeet alone: its errors beside ONNX Runtime's, what its confidence is worth, and what a prompt does.
import { percentWrong, score, unitsOf } from "../support/error-rate.ts";
import { type Clip, clips, onnxRuntime, startOurs, textOf, wordsOf } from "./parakeet/contenders.ts";
import { printTable, sum } from "./report.ts";

const sets: Record<string, (clip: Clip) => boolean> = {
  All: () => true,
  "Held out": ({ isHeldOut }) => isHeldOut,
  ...Object.fromEntries(
    ["en", "de", "fr", "es", "pt"].map((code) => [code, ({ language }: Clip) => language === code]),
  ),
};

function errorRates(texts: string[]) {
  return Object.values(sets).map((isIn) => {
    const scores = clips.flatMap((clip, i) => (isIn(clip) ? [score(clip.reference, texts[i], clip.language)] : []));
    return `${percentWrong(scores).toFixed(1)}% (${sum(scores.map(({ errors }) => errors))})`;
  });
}

/** The rare names in the clips, and others that might be mistaken for common words. */
const spoken = `Nuzhat Judah Sherburn Newberg Delmonico Mashhad Fisichella
  Zarathustra Liddy Jamieson Oravec Carpanedo Bieber`.split(/\s+/);
const unspoken =
  `Siobhan Kubernetes Anna Mark Tom Ben Sara Maria Peter Jonas Lena Nguyen Okafor Priya Mateo Chloé François
  Müller Schmidt João García Acme Postgres Grafana Lambda Zoe Liam Noah Emma Olivia Amelia Hugo Léa Carlos Lucía Pedro Inês
  Hannah Felix Theresa Andy Wendy Harris Morgan Dawson Weston Allen Ida Otto Eva Dana`.split(/\s+/);

using engine = await startOurs();
const plain = await Array.fromAsync(clips, ({ floats }) => engine.ask(floats));
const prompted = await Array.fromAsync(clips, ({ floats }) =>
  engine.ask(`${floats}\t${[...spoken, ...unspoken].join(", ")}`),
);

const texts = {
  Ours: plain.map(textOf),
  "Ours, with the prompt": prompted.map(textOf),
  "ONNX Runtime": (await onnxRuntime(clips)).texts,
};
printTable(
  ["Word errors", ...Object.keys(sets)],
  Object.entries(texts).map(([name, own]) => [name, ...errorRates(own)]),
);

const words = clips.flatMap(({ reference, language }, index) => {
  const said = new Set(unitsOf(reference, language));
  return wordsOf(plain[index]).map(({ text, confidence }) => ({
    confidence,
    isWrong: unitsOf(text, language).some((unit) => !said.has(unit)),
  }));
});
const bounds = [0, 0.5, 0.9, 0.99, 1];
printTable(
  ["Confidence", "Words", "Not in the reference"],
  bounds.slice(1).map((high, index) => {
    const own = words.filter(({ confidence }) => confidence > bounds[index] && confidence <= high);
    return [`${bounds[index]} to ${high}`, own.length, own.filter(({ isWrong }) => isWrong).length];
  }),
);

function tally(answers: string[], isIn: (clip: Clip) => boolean) {
  const names = [...spoken, ...unspoken].map((name) => name.toLowerCase());
  const cases = clips.flatMap((clip, index) => {
    const [said, written] = [clip.reference, textOf(answers[index])].map((text) => unitsOf(text, clip.language));
    return isIn(clip) ? names.map((name) => ({ isSaid: said.includes(name), isWritten: written.includes(name) })) : [];
  });
  const said = cases.filter(({ isSaid }) => isSaid);
  const invented = cases.filter(({ isSaid, isWritten }) => isWritten && !isSaid);
  return `${said.filter(({ isWritten }) => isWritten).length} of ${said.length} right, ${invented.length} invented`;
}
printTable(
  [`${spoken.length + unspoken.length} names`, "All", "Held out"],
  Object.entries({ "No prompt": plain, "All in the prompt": prompted }).map(([name, own]) => [
    name,
    tally(own, sets.All),
    tally(own, sets["Held out"]),
  ]),
);
