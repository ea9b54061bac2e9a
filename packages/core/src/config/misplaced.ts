import { type Catalog, pluginsIn, providerIdOf, vendorOf } from "../catalog.ts";
import { foldName } from "../parsing/nearest-name.ts";
import { formatPath } from "../parsing/problems.ts";
import type { ConfigFile } from "./file.ts";
import { sectionAt } from "./idle-settings.ts";

interface Home {
  /** Empty for the top of the file. */
  home: string;
  keys: string[];
  strays: string[][];
}

const sections = [["tools"], ["agents"], ["agents", "defaults"], ["models"]];
const providerKeys = ["baseUrl", "headers", "apiKey"];
/** What other programs call `baseUrl`. With one of these, files would go to the vendor and not to that server. */
const addressName = /^(?:api|base|server)?(?:ur[li]|endpoint(?:url)?|host|base|baseurl|address)$/;

/** Settings by their home, and the sections of OpenClaw's in which they land at a wrong level. */
const homes: Home[] = [
  {
    home: "agents.defaults",
    keys: ["model", "imageModel", "musicGenerationModel", "mediaModels", "mediaGenerationAutoProviderFallback"],
    strays: [[], ["agents"], ["defaults"]],
  },
  { home: "agents.defaults.musicGenerationModel", keys: ["prices"], strays: [[], ...sections] },
  { home: "models", keys: ["providers"], strays: [[]] },
  { home: "models.providers.<id>", keys: providerKeys, strays: [[], ["models"]] },
  { home: "", keys: ["tenants", "retentionDays"], strays: sections },
  { home: 'tenants["*"]', keys: ["dailyBudgetUsd", "maxBacklog", "maxStoredBytes"], strays: [[], ...sections] },
  // OpenClaw's agents have a setting of this name.
  { home: 'tenants["*"]', keys: ["maxConcurrent"], strays: [[], ["tools"]] },
];

/** Our settings in sections that are not ours, where an unknown key is no error. */
export function* misplacedWarnings(file: ConfigFile, catalog: Catalog): Generator<string> {
  const media = { home: "tools.media", keys: Object.keys(file.tools.media), strays: [[], ["tools"], ["media"]] };
  const plugins = { home: "plugins.entries", keys: pluginsIn(catalog).map(([id]) => id), strays: [[], ["plugins"]] };
  for (const { home, keys, strays } of [media, ...homes, plugins, ...providerHomes(file, catalog)]) {
    for (const path of strays) {
      const section = sectionAt(file, path);
      for (const key of keys.filter((key) => key in section)) {
        const place = formatPath([...path, key]);
        // At the top, `models` is a section in its own right.
        if (place !== "models") yield `${place} is ignored. mediabus reads ${home && `${home}.`}${key}.`;
      }
    }
  }
  for (const [id, provider] of Object.entries(file.models.providers)) {
    const at = (key: string): string => formatPath(["models", "providers", id, key]);
    for (const key of Object.keys(provider).filter((key) => key !== "baseUrl" && addressName.test(foldName(key)))) {
      yield `${at(key)} is ignored. mediabus reads ${at("baseUrl")}.`;
    }
  }
}

/** Under `models` any name may be a provider's. At the top only a vendor's is, since OpenClaw has sections there. */
function providerHomes(file: ConfigFile, catalog: Catalog): Home[] {
  const atTop = Object.keys(file).filter((id) => vendorOf(providerIdOf(id, catalog), catalog));
  const inModels = Object.keys(file.models).filter((id) => id !== "providers");
  return [...atTop.map((id) => [id]), ...inModels.map((id) => ["models", id])].map((path) => ({
    home: formatPath(["models", "providers", ...path.slice(-1)]),
    keys: providerKeys,
    strays: [path],
  }));
}
