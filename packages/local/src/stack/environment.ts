import { delimiter, dirname, resolve } from "node:path";
import { commandName } from "@mediabus/core/chain/commands";
import type { Config } from "@mediabus/core/config";
import { kinds } from "@mediabus/core/kind";
import { type Tools, toolVariable } from "@mediabus/core/tools";

/** What a proxy, a private certificate authority and the user's own CLIs need. Vendors' keys travel through SSM. */
const passedOn = [
  /^(HOME|USER|LOGNAME|LANG|LANGUAGE|TZ)$|^(LC|XDG|LD|DYLD)_/,
  /^(HTTPS?|ALL|NO)_PROXY$/i,
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE)$/,
  /^(VIRTUAL_ENV|CONDA_PREFIX|PYTHON(PATH|HOME)|TESSDATA_PREFIX|(HF|TORCH)_HOME|HF_ENDPOINT)$/,
  /^(SHERPA_ONNX|WHISPER|PARAKEET|OMP|MKL|CUDA|HF_HUB|GOOGLE_(CLOUD|GENAI))_/,
];

/** For a model that is fetched on first need. A handler has another working directory. */
const modelFolders = ["MEDIABUS_CACHE_DIR", "MEDIABUS_MODELS_DIR"];

/** These would steer the handlers themselves. */
const ours = /^(AWS|NODE|MEDIABUS)_/;

/** The emulator hands its whole environment to every handler, so it gets little of the user's. */
export function handlerEnvironment(
  env: NodeJS.ProcessEnv,
  tools: Tools & { nodePath: string },
  config?: Config,
): NodeJS.ProcessEnv {
  const prefixes = config ? commandPrefixes(config).filter((prefix) => !ours.test(prefix)) : [];
  const kept = Object.entries(env).filter(
    ([name]) => passedOn.some((pattern) => pattern.test(name)) || prefixes.some((prefix) => name.startsWith(prefix)),
  );
  const { nodePath, pythonPath, ...handlersTools } = tools;
  const toolPaths = Object.entries(handlersTools).map(([name, path]) => [toolVariable(name), path]);
  const folders = modelFolders.flatMap((name) => (env[name] ? [[name, resolve(env[name])]] : []));
  const PATH = [dirname(nodePath), env.PATH].filter(Boolean).join(delimiter);
  return { ...Object.fromEntries([...kept, ...folders, ...toolPaths]), PATH };
}

/** A configured command gets the variables named after it: `MY_STT_` for `my-stt.py`. */
function commandPrefixes({ media }: Config): string[] {
  return kinds
    .flatMap((kind) => media[kind].models)
    .flatMap((model) => (model.type === "cli" ? commandName(model.command).replace(/\.\w+$/, "") : []))
    .map((name) => `${name.replace(/\W/g, "_").toUpperCase()}_`);
}
