import { type Catalog, musicVendorOf } from "../catalog.ts";
import { callsVendor } from "../chain/to-entry.ts";
import type { Config } from "../config.ts";
import { kinds } from "../kind.ts";
import { candidateModels } from "../music/candidates.ts";
import { musicPricing } from "../music/charges.ts";
import { quoteName } from "../parsing/nearest-name.ts";

const musicPrices = "agents.defaults.musicGenerationModel.prices";

/** We ship no price list, so under a budget only what the config puts a price on is run. */
export function* budgetWarnings(config: Config, catalog: Catalog): Generator<string> {
  for (const name of Object.keys(config.music.prices ?? {})) {
    if (name === "*" || musicVendorOf(name.includes("/") ? name : `${name}/*`, catalog)) continue;
    yield `${musicPrices} has ${quoteName(name)}, which is no music provider, nor its provider/model.`;
  }
  if (Object.values(config.tenants).every(({ dailyBudgetUsd }) => dailyBudgetUsd === undefined)) return;

  const enabled = kinds.filter((kind) => config.media[kind].enabled);
  for (const model of enabled.flatMap((kind) => config.media[kind].models)) {
    if (model.price || !callsVendor(model, catalog)) continue;
    yield `${model.origin} has no price, so it is skipped for a tenant with a dailyBudgetUsd. Give it one, or price: {} if it is free.`;
  }
  const detected = enabled.filter(
    (kind) => config.media[kind].models.length === 0 && catalog.vendors.some(({ models }) => kind in models),
  );
  if (detected.length > 0) {
    yield `No models are listed for ${detected.join(", ")}. A vendor that is detected by its key has no price, so it is skipped for a tenant with a dailyBudgetUsd.`;
  }
  for (const model of candidateModels({ config, catalog, keyNames: new Set() })) {
    if (!musicVendorOf(model, catalog) || musicPricing(model, { config, catalog })) continue;
    yield `The music model ${quoteName(model)} has no price, so it is skipped for a tenant with a dailyBudgetUsd. Add it to ${musicPrices}.`;
  }
}
