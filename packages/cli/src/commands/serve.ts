import { resolve } from "node:path";
import { aborted } from "node:util";
import type { Telemetry } from "@mediabus/core/telemetry";
import { isLoopback } from "@mediabus/http/access";
import { createApi } from "@mediabus/http/api";
import { listen } from "@mediabus/http/listen";
import { signedLinks } from "@mediabus/http/signed-links";
import { describeFile } from "@mediabus/runtime/inputs";
import { openKeys } from "@mediabus/runtime/runner/keys";
import { startService } from "@mediabus/runtime/runner/service";
import { openDataFolder } from "@mediabus/runtime/runner/store";
import { packagePath } from "@mediabus/toolchain/package-path";
import { trapInterrupts } from "../interrupt.ts";
import { type Invocation, loadConfig } from "../invocation.ts";
import { toolSource } from "../needed-tools.ts";
import { samplePath } from "../sample.ts";
import type { Terminal } from "../terminal/terminal.ts";
import { fields, type View } from "../terminal/view.ts";

interface ServeFlags {
  host: string;
  port: number;
  data: string;
  origin?: string[];
  requireKey?: true;
  maxBytes: number;
  maxBacklog: number;
}

export async function serve(flags: ServeFlags, invocation: Invocation): Promise<never> {
  await serveUntilInterrupted(flags, invocation);
  // What is still under way can store nothing now. The next start takes it up, as it does after a crash.
  process.exit(0);
}

async function serveUntilInterrupted(flags: ServeFlags, invocation: Invocation): Promise<void> {
  const { terminal } = invocation;
  const config = await loadConfig(invocation);
  const data = resolve(flags.data);
  using listener = await listen(flags.host, flags.port);
  using folder = await openDataFolder(data);
  using keys = openKeys(data);

  const tools = await toolSource(config, terminal);
  await tools.install("audio");
  using service = await startService({
    ...{ folder, config, tools, env: process.env, maxBacklog: flags.maxBacklog },
    telemetry: logTo(terminal),
    sample: config.media.audio.enabled ? { path: samplePath, ...(await describeFile(samplePath)) } : undefined,
  });
  const pathOf = (uri: string): string | undefined => folder.objects.fileOf(uri)?.path;
  const { links, routes } = signedLinks(keys.linkSecret(), { ...service, pathOf });
  const limits = { maxRequestBytes: flags.maxBytes, maxUploadBytes: flags.maxBytes, maxWaitSeconds: 86_400 };
  const isKeyOptional = isLoopback(flags.host) && !flags.requireKey;
  const options = { pageFolder: packagePath("dist/web"), origins: flags.origin, isKeyOptional };
  const api = createApi({ ...service, limits, keys, links }, options).route("/", routes);
  // No caller hears of anything that is not on disk.
  listener.answerWith((...request) => Promise.resolve(api.fetch(...request)).finally(folder.sync));

  const interrupted = trapInterrupts();
  terminal.print(
    { url: listener.url },
    readyView(listener.url, data, isKeyOptional && (await keys.list()).length === 0),
  );
  // Ctrl-C also ends ffmpeg and the engines. The folder is closed at once, before that can be stored as a failure.
  await aborted(interrupted, interrupted);
}

function logTo(terminal: Terminal): Telemetry {
  const line = (message: string, facts = {}): string => {
    const given = Object.entries(facts).filter(([, value]) => value !== undefined);
    return [new Date().toISOString(), message, ...given.map((fact) => fact.join("="))].join(" ");
  };
  return {
    info: (message, facts) => (terminal.isJson ? undefined : terminal.note(line(message, facts))),
    warn: (message, facts) => terminal.warn(line(message, facts)),
    attempt() {},
    count() {},
  };
}

function readyView(url: string, data: string, isKeyOptional: boolean): View {
  return [
    ...fields({
      Page: url,
      "OpenAI base URL": `${url}/v1`,
      Data: data,
      Keys: isKeyOptional
        ? "not needed from this machine"
        : "needed: `mediabus keys create --tenant NAME --data FOLDER`",
    }),
    "",
    `Ready. Try: curl ${url}/v1/audio/transcriptions -F file=@note.oga${isKeyOptional ? "" : ' -H "Authorization: Bearer KEY"'}`,
    "Ctrl-C stops the server. What it has accepted goes on at its next start.",
  ];
}
