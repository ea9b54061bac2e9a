import { engineSettingsOf } from "@mediabus/core/catalog";
import { type KeyUse, keyNamesFor, keyUses } from "@mediabus/core/chain/key-names";
import { resolveChain } from "@mediabus/core/chain/resolve";
import type { Config } from "@mediabus/core/config";
import { ConfigError } from "@mediabus/core/config/config-error";
import { Failure } from "@mediabus/core/failure";
import { keysSetIn } from "@mediabus/core/keys";
import { type Kind, kinds } from "@mediabus/core/kind";
import { candidateModels, type MusicSetup, usableVendor } from "@mediabus/core/music/candidates";
import { catalog } from "@mediabus/runtime/catalog";
import { loadConfigFile } from "@mediabus/runtime/config-file";
import { createMediaReader } from "@mediabus/runtime/media-reader";
import { toolPaths } from "@mediabus/runtime/tools";
import type { Invocation } from "../invocation.ts";
import { bold, dim, outcome, table, type View } from "../terminal/view.ts";
import { reportTools, toolsView } from "../tool-report.ts";
import { type Chain, chainView } from "../views/plan.ts";

export async function doctor({ terminal, configPath }: Invocation): Promise<void> {
  const loaded = await loadConfigFile(configPath).catch((error) => {
    if (error instanceof ConfigError) return error;
    throw error;
  });
  if (loaded instanceof ConfigError) {
    const report = { ...(await reportTools()), config: { problems: loaded.problems } };
    terminal.print(report, [bold("Tools"), ...toolsView(report), ""]);
    terminal.fail(loaded.message);
    process.exitCode = 2;
    return;
  }

  const { config, warnings, path } = loaded;
  const keyNames = new Set(keyUses.flatMap((use) => keyNamesFor(config, use, catalog)));
  const keys = Object.fromEntries([...keyNames].map((name) => [name, Boolean(process.env[name]?.trim())]));
  const chains = await chainsOf(config, terminal.warn);
  const tools = await reportTools(config);
  terminal.print({ ...tools, config: { path, warnings, problems: [] }, keys, chains }, [
    ...[bold("Tools"), ...toolsView(tools), ""],
    ...[bold("Config"), `  ${path ?? "No mediabus.config.json5 here, so every setting has its default."}`],
    ...warnings.map((warning) => ["  ", outcome("warning"), "  ", warning]),
    ...["", bold("Keys"), ...keysView(keys)],
    ...keyUses.flatMap((use) => ["", bold(`Chain for ${use}`), ...useView(use, chains[use] ?? [], config)]),
  ]);
}

async function chainsOf(config: Config, warn: (message: string) => void): Promise<Partial<Record<KeyUse, Chain>>> {
  const { env } = process;
  const tools = await toolPaths(engineSettingsOf(config, catalog));
  const environment = await createMediaReader({ tools, keys: async () => env, env, warn }).environment();
  const chainOf = (kind: Kind): Chain =>
    resolveChain(config, kind, environment).map(({ label, origin, unusable }) => ({
      model: label,
      origin,
      skip: unusable,
    }));
  const music = musicChain({ config, catalog, keyNames: keysSetIn(env) });
  return { ...Object.fromEntries(kinds.map((kind) => [kind, chainOf(kind)])), music };
}

function musicChain(setup: MusicSetup): Chain {
  return candidateModels(setup).map((model) => {
    const vendor = usableVendor(model, setup);
    const skip = vendor instanceof Failure ? { reason: vendor.reason, message: vendor.message } : undefined;
    return { model, origin: "", skip };
  });
}

function keysView(keys: Record<string, boolean>): View {
  const set = Object.keys(keys).filter((name) => keys[name]);
  return set.length > 0
    ? table(
        set.map((name) => [outcome("ok"), name]),
        "  ",
      )
    : [dim("  None is set.")];
}

function useView(use: KeyUse, chain: Chain, config: Config): View {
  if (chain.length > 0) return chainView(chain);
  if (use === "music") return [dim("  Empty. `mediabus music list` says what each provider needs.")];
  if (!config.media[use].enabled) return [dim(`  Off, by tools.media.${use}.enabled.`)];
  const [keyName] = keyNamesFor(config, use, catalog);
  const fallback =
    use === "video" && config.media.video.fallback ? " Its frames and sound go to the two chains above." : "";
  return [dim(`  Empty.${fallback} For a model, set a key such as ${keyName}.`)];
}
