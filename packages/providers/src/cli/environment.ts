import { delimiter, dirname } from "node:path";
import { commandName } from "@mediabus/core/chain/commands";
import type { ProviderContext } from "../adapter.ts";
import { expandHome } from "./arguments.ts";
import type { Dialect } from "./dialect.ts";

/** What any program may need in order to run, find its models and reach the network. None of them is a key. */
const common = [
  /^(HOME|USER|LOGNAME|LANG|LANGUAGE|TZ|VIRTUAL_ENV|CONDA_PREFIX|PYTHONPATH|PYTHONHOME|TESSDATA_PREFIX)$/,
  /^(LC|XDG|LD|DYLD|OMP|MKL|CUDA|HF_HUB)_|^(HF|TORCH)_HOME$/,
  /^(https?|all|no)_proxy$/i,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE)$/,
];

export const pathFolders = (env: NodeJS.ProcessEnv): string[] =>
  (env.PATH ?? "").split(delimiter).flatMap((folder) => (folder ? [expandHome(folder, env)] : []));

/** A program's whole environment. `my-stt` gets the variables that start with `MY_STT_`, and so its own key. */
export async function environmentFor(
  command: string,
  dialect: Dialect,
  context: ProviderContext,
): Promise<Record<string, string>> {
  const { env, keys, workspace } = context;
  const ownPrefix = `${commandName(command)
    .replace(/\.\w+$/, "")
    .replace(/\W/g, "_")
    .toUpperCase()}_`;
  const isPassedOn = (name: string): boolean =>
    name.startsWith(ownPrefix) || dialect.variables?.test(name) || common.some((pattern) => pattern.test(name));
  const allKeys = dialect.keyNames ? await keys() : {};
  const given = [
    ...Object.entries(env).filter(([name]) => isPassedOn(name)),
    ...(dialect.keyNames ?? []).map((name) => [name, allKeys[name]?.trim()]),
  ];
  // The user may have whisper-cli only through us, and so too ffmpeg, which Python's speech programs call.
  const ours = [workspace.tools.ffmpegPath, workspace.tools.whisperCliPath].flatMap((path) =>
    path ? dirname(path) : [],
  );
  return {
    PYTHONUTF8: "1",
    NO_COLOR: "1",
    ...dialect.defaults,
    ...Object.fromEntries(given.filter(([, value]) => value)),
    PATH: [...pathFolders(env), ...ours].join(delimiter),
    TMPDIR: workspace.directory,
  };
}

/** The values that a program's complaints must not repeat. */
export function secretsIn(env: Record<string, string>): string[] {
  return Object.entries(env).flatMap(([name, value]) => {
    if (/proxy$/i.test(name)) return [URL.parse(value)?.password ?? ""];
    return /KEY|TOKEN|SECRET|PASSWORD/i.test(name) ? [value] : [];
  });
}
