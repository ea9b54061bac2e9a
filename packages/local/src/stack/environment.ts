import { delimiter, dirname } from "node:path";
import { type Tools, toolVariables } from "@mediabus/core/tools";

/** What a proxy, a private certificate authority and the user's own CLIs need. Keys travel through SSM instead. */
const passedOn = [
  /^(HOME|USER|LANG|LC_\w+|TZ|XDG_\w+)$/,
  /^(HTTPS?|ALL|NO)_PROXY$/i,
  /^(NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|SSL_CERT_DIR|REQUESTS_CA_BUNDLE)$/,
  /^(SHERPA_ONNX_MODEL_DIR|WHISPER_CPP_MODEL|HF_HOME|CUDA_VISIBLE_DEVICES|(DY)?LD_LIBRARY_PATH)$/,
];

/** The emulator hands its whole environment to every handler, so it gets little of the user's. */
export function handlerEnvironment(env: NodeJS.ProcessEnv, tools: Tools & { nodePath: string }): NodeJS.ProcessEnv {
  const kept = Object.entries(env).filter(([name]) => passedOn.some((pattern) => pattern.test(name)));
  const toolPaths = Object.entries(toolVariables).map(([tool, variable]) => [variable, tools[tool as keyof Tools]]);
  const PATH = [dirname(tools.nodePath), env.PATH].filter(Boolean).join(delimiter);
  return { ...Object.fromEntries([...kept, ...toolPaths]), PATH };
}
