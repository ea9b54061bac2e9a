import { access, constants, readdir, stat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { ChainEnvironment } from "@mediabus/core/chain/entry";
import type { Kind } from "@mediabus/core/kind";
import type { Tools } from "@mediabus/core/tools";
import { expandHome } from "./arguments.ts";
import { pathFolders } from "./environment.ts";
import { whisperCliArgs } from "./whisper-dialects.ts";

type Clis = ChainEnvironment["clis"];

/** `@path` would be shorter, but version 0.72 then leaves pictures and sound out, and the model answers without them. */
const geminiPrompt = "Read the media at {{MediaPath}} with read_file or read_many_files. {{Prompt}}";

/** The user's own programs that are on PATH and have a model, in the order that they are tried. A `whisper-cli` may borrow ours. */
export async function detectClis(env: NodeJS.ProcessEnv, bundled?: Partial<Tools>): Promise<Clis> {
  const pathIn = (variable: string): string | undefined => env[variable] && resolve(expandHome(env[variable], env));
  const onPath = (name: string): Promise<string | undefined> => {
    const candidates = pathFolders(env).map((folder) => resolve(folder, name));
    return firstFile(candidates, constants.X_OK);
  };
  const [sherpa, whisperCli, whisper, gemini] = await Promise.all(
    ["sherpa-onnx-offline", "whisper-cli", "whisper", "gemini"].map(onPath),
  );
  // The worker's image has our whisper-cli on PATH. With our model too it is not the user's, and must not outrank keys.
  const isOurs = whisperCli && bundled?.speechEnginePath && dirname(whisperCli) === dirname(bundled.speechEnginePath);
  const models = [pathIn("WHISPER_CPP_MODEL"), isOurs ? undefined : bundled?.whisperModelPath];
  const model = await firstFile(models, constants.R_OK);

  return [
    ...cli(sherpa, await sherpaArgs(pathIn("SHERPA_ONNX_MODEL_DIR"))),
    ...cli(whisperCli, model ? ["-m", model, ...whisperCliArgs] : undefined),
    ...cli(whisper, ["--output_format", "all", "--output_dir", "{{OutputDir}}", "{{MediaPath}}"]),
    ...cli(gemini, ["--output-format", "json", "--prompt", geminiPrompt], ["image", "audio", "video"]),
  ];
}

function cli(command: string | undefined, args: string[] | undefined, serves: readonly Kind[] = ["audio"]): Clis {
  return command && args ? [{ command, args, kinds: serves }] : [];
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
