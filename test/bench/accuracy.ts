// The default model's error rate in each language, through the whole of `mediabus understand`.
import { clips, shortClips } from "./speech/clips.ts";
import { mediabus } from "./speech/contenders.ts";
import { measureAll, printErrorRates } from "./speech/measure.ts";

const longClips = clips.filter((clip) => !shortClips.includes(clip));

for (const [title, some] of Object.entries({ "Clips of up to 30 s": shortClips, "Longer recordings": longClips })) {
  const [results] = await measureAll([mediabus()], some);
  printErrorRates({ [title]: results });
}
