import { type Catalog, isOwnServer, splitModelReference, vendorOf } from "../catalog.ts";
import { chosenModels, replyModels } from "../chain/detect.ts";
import { entryOf } from "../chain/to-entry.ts";
import type { Config } from "../config.ts";
import { kinds } from "../kind.ts";
import { candidateModels } from "../music/candidates.ts";

interface Use {
  origin: string;
  provider: string;
  model?: string;
  baseUrl?: string;
}

/** A warning for each model that the config would call, and that its vendor has ended or will. */
export function retirementWarnings(config: Config, catalog: Catalog, today: Date): string[] {
  const warnings = usesIn(config, catalog).flatMap(({ origin, provider, model = "", baseUrl }) => {
    const vendor = vendorOf(provider, catalog);
    const retirement = vendor?.retirements?.find(({ models }) => models.includes(model));
    // Another server may answer to the same name for as long as it likes.
    if (!retirement || isOwnServer(baseUrl, vendor)) return [];
    const ends = today < new Date(retirement.endsOn) ? "ends" : "ended";
    const warning = `${origin}: ${provider}/${model} ${ends} on ${retirement.endsOn}. Use ${retirement.successor}.`;
    return retirement.caveat ? `${warning} ${retirement.caveat}` : warning;
  });
  return [...new Set(warnings)];
}

function usesIn(config: Config, catalog: Catalog): Use[] {
  const setup = { config, catalog, keyNames: new Set<string>() };
  const readers = kinds.flatMap((kind) => {
    const { enabled, models } = config.media[kind];
    const detected = enabled && models.length === 0 ? replyModels(config.media.activeModel, kind, catalog) : [];
    return [...chosenModels(config, kind, catalog), ...detected].map((model) => entryOf(model, config, kind, setup));
  });
  const composers = candidateModels(setup).map((reference) => splitModelReference(reference, catalog));
  return [
    ...readers.filter((entry) => entry.type === "provider"),
    ...composers.map((composer) => ({ ...composer, origin: "the music model" })),
  ];
}
