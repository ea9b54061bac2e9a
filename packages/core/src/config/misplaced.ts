import { type Catalog, pluginsIn } from "../catalog.ts";
import { formatPath } from "../parsing/problems.ts";
import type { ConfigFile } from "./file.ts";
import { sectionAt } from "./idle-settings.ts";

/** Settings by their home, and the sections of OpenClaw's in which they land when a level is left out. */
const homes: { home: string; keys: string[]; strays: string[][] }[] = [
  {
    home: "agents.defaults",
    keys: ["model", "imageModel", "musicGenerationModel", "mediaModels", "mediaGenerationAutoProviderFallback"],
    strays: [[], ["agents"], ["defaults"]],
  },
  { home: "models", keys: ["providers"], strays: [[]] },
];

/** Our settings in sections that are not ours, where an unknown key is no error. */
export function* misplacedWarnings(file: ConfigFile, catalog: Catalog): Generator<string> {
  const media = { home: "tools.media", keys: Object.keys(file.tools.media), strays: [[], ["tools"], ["media"]] };
  const plugins = { home: "plugins.entries", keys: pluginsIn(catalog).map(([id]) => id), strays: [[], ["plugins"]] };
  for (const { home, keys, strays } of [media, ...homes, plugins]) {
    for (const path of strays) {
      const section = sectionAt(file, path);
      for (const key of keys.filter((key) => key in section)) {
        const place = formatPath([...path, key]);
        // At the top, `models` is a section in its own right.
        if (place !== "models") yield `${place} is ignored. mediabus reads ${home}.${key}.`;
      }
    }
  }
}
