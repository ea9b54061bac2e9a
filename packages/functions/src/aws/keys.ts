import type { Keys } from "@mediabus/core/keys";
import { clientOptions } from "./client-options.ts";
import { setting } from "./settings.ts";

const cacheMs = 5 * 60_000;
const namesPerCall = 10;

let cached: { keys: Keys; until: number } | undefined;

/** This function's vendor keys, from SSM. A changed key is picked up within five minutes. */
export async function readKeys(): Promise<Keys> {
  if (!cached || cached.until < Date.now()) cached = { keys: await fetchKeys(), until: Date.now() + cacheMs };
  return cached.keys;
}

async function fetchKeys(): Promise<Keys> {
  const names = setting("KEY_NAMES");
  if (names.length === 0) return {};
  const prefix = setting("KEY_PREFIX");
  const { GetParametersCommand, SSMClient } = await import("./ssm.ts");
  const ssm = new SSMClient(clientOptions);
  const keys: Record<string, string | undefined> = {};
  for (let start = 0; start < names.length; start += namesPerCall) {
    const Names = names.slice(start, start + namesPerCall).map((name) => prefix + name);
    const { Parameters = [] } = await ssm.send(new GetParametersCommand({ Names, WithDecryption: true }));
    for (const { Name = "", Value } of Parameters) keys[Name.slice(prefix.length)] = Value;
  }
  return keys;
}
