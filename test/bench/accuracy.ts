// Error rates in each language, through the whole of `mediabus understand`.
import { type Clip, clips, isParakeets, shortClips } from "./speech/clips.ts";
import { mediabus } from "./speech/contenders.ts";
import { measureAll, printErrorRates } from "./speech/measure.ts";

async function compare(title: string, some: Clip[], models: string[]) {
  const columns = {};
  for (const model of models) [columns[model]] = await measureAll([await mediabus(model)], some);
  console.log(`${title}\n`);
  printErrorRates(columns);
}

await compare("Clips of up to 30 s, in Parakeet's languages", shortClips.filter(isParakeets), ["auto", "base"]);
await compare(
  "Other languages",
  shortClips.filter((clip) => !isParakeets(clip)),
  ["auto", "base", "turbo"],
);
await compare(
  "Longer recordings",
  clips.filter((clip) => !shortClips.includes(clip)),
  ["auto", "base"],
);
