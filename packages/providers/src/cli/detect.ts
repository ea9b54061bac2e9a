import { access, constants, readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Capability, capabilities } from "@mediabus/core/capability";
import type { ChainEnvironment } from "@mediabus/core/chain/entry";
import { expandHome } from "./arguments.ts";
import { pathFolders } from "./environment.ts";

/** The user's own programs that are on PATH and have a model, in the order that they are tried. */
export async function detectClis(env: NodeJS.ProcessEnv, bundledModelPath?: string): Promise<ChainEnvironment["clis"]> {
  const pathIn = (variable: string): string | undefined => env[variable] && resolve(expandHome(env[variable], env));
  const detect = async (name: string, args: string[] | undefined, serves: readonly Capability[] = ["audio"]) => {
    const command =
      args &&
      (await firstFile(
        pathFolders(env).map((folder) => resolve(folder, name)),
        constants.X_OK,
      ));
    return command ? [{ command, args, capabilities: serves }] : [];
  };
  const model = await firstFile([pathIn("WHISPER_CPP_MODEL"), bundledModelPath], constants.R_OK);
  const found = await Promise.all([
    detect("sherpa-onnx-offline", await sherpaArgs(pathIn("SHERPA_ONNX_MODEL_DIR"))),
    detect("whisper-cli", model ? ["-m", model, "-otxt", "-oj", "-of", "{{OutputBase}}", "{{MediaPath}}"] : undefined),
    detect("whisper", ["--output_format", "all", "--output_dir", "{{OutputDir}}", "{{MediaPath}}"]),
    // `@` makes it attach the file, through its read_many_files tool.
    detect("gemini", ["--output-format", "json", "--prompt", "{{Prompt}} @{{MediaPath}}"], capabilities),
  ]);
  return found.flat();
}

/** Models are published under names such as `encoder-epoch-99-avg-1.onnx`, with an `.int8.onnx` beside each. */
async function sherpaArgs(folder: string | undefined): Promise<string[] | undefined> {
  if (!folder) return undefined;
  const names = (await readdir(folder).catch(() => [])).sort((a, b) => a.length - b.length);
  const options = ["tokens", "encoder", "decoder", "joiner"].map((part) => {
    const name = names.find((name) => name.startsWith(part) && name.endsWith(part === "tokens" ? ".txt" : ".onnx"));
    return name && `--${part}=${join(folder, name)}`;
  });
  return options.every((option) => option !== undefined) ? [...options, "{{MediaPath}}"] : undefined;
}

async function firstFile(paths: (string | undefined)[], mode: number): Promise<string | undefined> {
  const isUsable = (path = ""): Promise<boolean> =>
    access(path, mode).then(
      async () => (await stat(path)).isFile(),
      () => false,
    );
  return paths[(await Promise.all(paths.map(isUsable))).indexOf(true)];
}
