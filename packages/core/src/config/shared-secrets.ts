import type { Catalog } from "../catalog.ts";
import { namedModels } from "../chain/detect.ts";
import type { Config, ProviderModel } from "../config.ts";
import { type Kind, kinds } from "../kind.ts";

/** A kind's `baseUrl` gets the key of each provider that inherits it, and its `headers` go to each, so there may be one. */
export function sharedSecretProblems(config: Config, catalog: Catalog): string[] {
  return kinds.flatMap((kind) => {
    const { enabled, baseUrl, headers = {} } = config.media[kind];
    const providers = enabled ? providersOf(config, kind, catalog) : [];
    const heirs = {
      baseUrl: baseUrl ? providers.filter((model) => !model.baseUrl) : [],
      headers: Object.keys(headers).length > 0 ? providers : [],
    };
    return Object.entries(heirs).flatMap(([setting, models]) => {
      const ids = [...new Set(models.map(({ provider }) => provider))];
      return ids.length > 1
        ? `tools.media.${kind}.${setting} would apply to ${ids.join(", ")}, so one vendor's secrets could reach another. Move it to an entry, or to models.providers.<id>.`
        : [];
    });
  });
}

/** With none listed, any that a key could bring in. */
function providersOf(config: Config, kind: Kind, catalog: Catalog): Pick<ProviderModel, "provider" | "baseUrl">[] {
  const { models } = config.media[kind];
  if (models.length > 0) return models.filter((model) => model.type === "provider");
  const detectable = catalog.vendors.filter((vendor) => vendor.models[kind] && !vendor.isOptIn);
  return [...namedModels(config, kind, catalog), ...detectable.map(({ id }) => ({ provider: id }))];
}
