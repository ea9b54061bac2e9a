// Usage: node print-deployment.ts [config file]
// Prints what infra/ needs to know of the config. SST bundles infra/ into one file for the user's own Node, so an import
// of the catalog there would drag in every vendor's and engine's code.
import { chosenModelsFor, keyNamesFor, keyUses } from "@mediabus/core/chain/key-names";
import { ConfigError } from "@mediabus/core/config/config-error";
import { headerSecretsOf } from "@mediabus/core/header-secrets";
import { kinds } from "@mediabus/core/kind";
import { catalog } from "./catalog.ts";
import { loadConfigFile } from "./config-file.ts";

try {
  const { config, warnings } = await loadConfigFile(process.argv[2] || undefined);
  for (const name of headerSecretsOf(config).filter((name) => !process.env[`SST_SECRET_${name}`])) {
    warnings.push(`A header names ${name}, so its entries are skipped until you run: npx sst secret set ${name}`);
  }
  const keyNames = Object.fromEntries(keyUses.map((use) => [use, keyNamesFor(config, use, catalog)]));
  const chosenModels = Object.fromEntries(kinds.map((kind) => [kind, chosenModelsFor(config, kind, catalog)]));
  process.stdout.write(JSON.stringify({ config, warnings, keyNames, chosenModels }));
} catch (error) {
  if (!(error instanceof ConfigError)) throw error;
  process.stderr.write(`${error.message}\n`);
  process.exitCode = 2;
}
