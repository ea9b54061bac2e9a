import { type Capability, capabilities } from "@mediabus/core/capability";
import { keyNamesFor } from "@mediabus/core/chain/key-names";
import { resolveChain } from "@mediabus/core/chain/resolve";
import type { Config } from "@mediabus/core/config/config";
import { ConfigError } from "@mediabus/core/config/config-error";
import { Failure } from "@mediabus/core/failure";
import { keysSetIn } from "@mediabus/core/keys";
import { candidateModels, type MusicSetup, usableProvider } from "@mediabus/core/music/candidates";
import { loadConfigFile } from "@mediabus/local/config-file";
import { toolPaths } from "@mediabus/local/toolchain/ensure";
import { createMediaEngine } from "@mediabus/providers/media-engine";
import type { Invocation } from "../invocation.ts";
import { bold, dim, outcome, table, type View } from "../terminal/view.ts";
import { reportTools, toolsView } from "../tool-report.ts";
import { type Chain, chainView } from "../views/plan.ts";

type Use = Capability | "music";
const uses: Use[] = [...capabilities, "music"];

export async function doctor({ terminal, configPath }: Invocation): Promise<void> {
  const loaded = await loadConfigFile(configPath).catch((error) => {
    if (error instanceof ConfigError) return error;
    throw error;
  });
  if (loaded instanceof ConfigError) {
    const report = { ...reportTools(), config: { problems: loaded.problems } };
    terminal.print(report, [bold("Tools"), ...toolsView(report), ""]);
    terminal.fail(loaded.message);
    process.exitCode = 2;
    return;
  }

  const { config, warnings, path } = loaded;
  const keyNames = new Set(uses.flatMap((use) => keyNamesFor(config, use)));
  const keys = Object.fromEntries([...keyNames].map((name) => [name, Boolean(process.env[name]?.trim())]));
  const chains = await chainsOf(config, terminal.warn);
  const tools = reportTools(config.media.audio.localModel);
  terminal.print({ ...tools, config: { path, warnings, problems: [] }, keys, chains }, [
    ...[bold("Tools"), ...toolsView(tools), ""],
    ...[bold("Config"), `  ${path ?? "No mediabus.config.json5 here, so every setting has its default."}`],
    ...warnings.map((warning) => ["  ", outcome("warning"), "  ", warning]),
    ...["", bold("Keys"), ...keysView(keys)],
    ...uses.flatMap((use) => ["", bold(`Chain for ${use}`), ...useView(use, chains[use] ?? [], config)]),
  ]);
}

async function chainsOf(config: Config, warn: (message: string) => void): Promise<Partial<Record<Use, Chain>>> {
  const { env } = process;
  const tools = toolPaths(config.media.audio.localModel);
  const environment = await createMediaEngine({ tools, keys: async () => env, env, warn }).environment();
  const chainOf = (capability: Capability): Chain =>
    resolveChain(config, capability, environment).map(({ label, origin, unusable }) => ({
      model: label,
      origin,
      skip: unusable,
    }));
  const music = musicChain({ config, keyNames: keysSetIn(env) });
  return { ...Object.fromEntries(capabilities.map((capability) => [capability, chainOf(capability)])), music };
}

function musicChain(setup: MusicSetup): Chain {
  return candidateModels(setup).map((model) => {
    const provider = usableProvider(model, setup);
    const skip = provider instanceof Failure ? { reason: provider.reason, message: provider.message } : undefined;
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

function useView(use: Use, chain: Chain, config: Config): View {
  if (chain.length > 0) return chainView(chain);
  if (use === "music") return [dim("  Empty. `mediabus music list` says what each provider needs.")];
  if (!config.media[use].enabled) return [dim(`  Off, by tools.media.${use}.enabled.`)];
  const [keyName] = keyNamesFor(config, use);
  const fallback =
    use === "video" && config.media.video.fallback ? " Its frames and sound go to the two chains above." : "";
  return [dim(`  Empty.${fallback} For a model, set a key such as ${keyName}.`)];
}
