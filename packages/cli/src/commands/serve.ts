import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { isLoopback } from "@mediabus/http/access";
import { createApi } from "@mediabus/http/api";
import { listen } from "@mediabus/http/listen";
import { signedLinks } from "@mediabus/http/signed-links";
import { describeFile } from "@mediabus/runtime/inputs";
import { openDataFolder } from "@mediabus/runtime/runner/data-folder";
import { openKeys } from "@mediabus/runtime/runner/keys";
import { jsonLog } from "@mediabus/runtime/runner/log";
import { startService } from "@mediabus/runtime/runner/service";
import { packagePath } from "@mediabus/toolchain/package-path";
import { trapTwoInterrupts } from "../interrupt.ts";
import { type Invocation, loadConfig } from "../invocation.ts";
import { toolSource } from "../needed-tools.ts";
import { samplePath } from "../sample.ts";
import { fields, type View } from "../terminal/view.ts";

interface ServeFlags {
  host: string;
  port: number;
  data: string;
  origin?: string[];
  requireKey?: true;
  maxBytes: number;
  maxBacklog: number;
  metricsPort?: number;
}

export async function serve(flags: ServeFlags, invocation: Invocation): Promise<never> {
  // Files and events pass through in chunks that lie outside the heap, and are freed only when the young objects are
  // swept. With room for fewer of those, that is soon.
  setFlagsFromString("--semi-space-growth-factor=1");
  await serveUntilInterrupted(flags, invocation);
  // What is still under way can store nothing now. The next start takes it up, as it does after a crash.
  process.exit(0);
}

async function serveUntilInterrupted(flags: ServeFlags, invocation: Invocation): Promise<void> {
  const { terminal } = invocation;
  const { host, metricsPort } = flags;
  const config = await loadConfig(invocation);
  const data = resolve(flags.data);
  using listener = await listen(host, flags.port);
  using forMetrics = metricsPort === undefined ? undefined : await listen(host, metricsPort, "--metrics-port");
  const metrics = forMetrics && (await import("@mediabus/runtime/runner/metrics")).openMetrics();
  // A log on a disk that is full, or with nobody to read it, is no reason to stop.
  const log = jsonLog((line) => process.stderr.write(line), metrics);
  process.stderr.on("error", () => {});
  using folder = await openDataFolder(data);
  using keys = await folder.disk.withReserve(async () => openKeys(data));

  const tools = await toolSource(config, terminal);
  await tools.install("audio");
  using service = await startService({
    ...{ folder, config, tools, env: process.env, maxBacklog: flags.maxBacklog, telemetry: log },
    sample: config.media.audio.enabled ? { path: samplePath, ...(await describeFile(samplePath)) } : undefined,
  });
  const pathOf = (uri: string): string | undefined => folder.objects.fileOf(uri)?.path;
  const { links, routes } = signedLinks(keys.linkSecret(), { ...service, pathOf });
  const limits = { maxRequestBytes: flags.maxBytes, maxUploadBytes: flags.maxBytes, maxWaitSeconds: 86_400 };
  const isKeyOptional = isLoopback(host) && !flags.requireKey;
  const options = { pageFolder: packagePath("dist/web"), origins: flags.origin, isKeyOptional };
  const api = createApi({ ...service, limits, keys, links }, options).route("/", routes);
  // No caller hears of anything that is not on disk.
  listener.answerWith((...request) => Promise.resolve(api.fetch(...request)).finally(folder.sync));
  forMetrics?.answerWith(({ url }) =>
    metrics && new URL(url).pathname === "/metrics"
      ? metrics.scrape(service.gauges())
      : new Response(null, { status: 404 }),
  );

  const { interrupted, insisted } = trapTwoInterrupts();
  const urls = { url: listener.url, metricsUrl: forMetrics && `${forMetrics.url}/metrics` };
  terminal.print(urls, readyView(urls, data, isKeyOptional && (await keys.list()).length === 0));
  await interrupted;
  const calls = service.stop();
  if (calls.length > 0)
    log.warn("Waiting for paid calls to end. A second signal stops at once", { calls: calls.length });
  await Promise.race([Promise.allSettled(calls).then(listener.finish), insisted]);
  folder.sync();
}

function readyView(
  { url, metricsUrl }: { url: string; metricsUrl?: string },
  data: string,
  isKeyOptional: boolean,
): View {
  return [
    ...fields({
      Page: url,
      "OpenAI base URL": `${url}/v1`,
      Metrics: metricsUrl,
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
