import type { Capability } from "@mediabus/core/capability";
import type { Entry } from "@mediabus/core/chain/entry";
import { resolveChain } from "@mediabus/core/chain/resolve";
import { parseConfig } from "@mediabus/core/config/parse";
import { orFailure } from "@mediabus/core/failure";
import type { Keys } from "@mediabus/core/keys";
import { type Tools, toolVariables } from "@mediabus/core/tools";
import type { MessageFacts } from "@mediabus/core/understanding/media-engine";
import { createMediaEngine } from "@mediabus/providers/media-engine";
import { localFile, mediaTools } from "./fixtures.ts";

export const messageFacts: MessageFacts = { attachmentIndex: 0, uri: "s3://inbox/uploads/a" };

export interface EngineSetup {
  keys?: Keys;
  env?: NodeJS.ProcessEnv;
  tools?: Partial<Tools>;
  facts?: Partial<MessageFacts>;
}

/** The real engine, which sees no variable of this process but those that it is given. */
export const engineWith = ({ keys = {}, env = {}, tools }: EngineSetup = {}) =>
  createMediaEngine({
    tools: {
      ...mediaTools,
      whisperEnginePath: process.env[toolVariables.whisperEnginePath] ?? "",
      whisperModelPath: process.env[toolVariables.whisperModelPath] ?? "",
      ...tools,
    },
    keys: async () => keys,
    env,
    warn() {},
  });

/** The entry that a user gets by writing `model` in the config. */
export function entryFor(capability: Capability, model: object, keys: Keys = {}) {
  const { config } = parseConfig(JSON.stringify({ tools: { media: { [capability]: { models: [model] } } } }));
  return resolveChain(config, capability, { keyNames: new Set(Object.keys(keys)), clis: [] })[0] as Entry;
}

/** What one entry makes of one file: its reading, or its `Failure`. */
export async function readThrough(entry: Entry, path: string, setup: EngineSetup = {}) {
  await using media = await engineWith(setup).open(await localFile(path), entry.capability);
  return await orFailure(media.read(entry, { ...messageFacts, ...setup.facts }));
}
