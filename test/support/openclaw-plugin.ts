import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { packagePath } from "@mediabus/toolchain/package-path";

export const pluginFolder = packagePath("dist/openclaw");

/** The providers that the built plugin registers, for calling them without OpenClaw. */
export async function loadPlugin(pluginConfig: object, config: object = {}) {
  const providers = { media: undefined, music: undefined };
  (await import(`${pluginFolder}/index.mjs`)).default.register({
    config,
    pluginConfig,
    registerMediaUnderstandingProvider: (media) => Object.assign(providers, { media }),
    registerMusicGenerationProvider: (music) => Object.assign(providers, { music }),
  });
  return providers;
}

/** A file as OpenClaw hands it to a provider. */
export const attached = (path: string, more: object = {}) => ({
  buffer: readFileSync(path),
  fileName: basename(path),
  timeoutMs: 50_000,
  ...more,
});

export type Providers = Awaited<ReturnType<typeof loadPlugin>>;
