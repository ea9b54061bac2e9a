import type { Entry } from "@mediabus/core/chain/entry";
import { resolveChain } from "@mediabus/core/chain/resolve";
import { orFailure } from "@mediabus/core/failure";
import type { MessageFacts } from "@mediabus/core/job/reader";
import type { Keys } from "@mediabus/core/keys";
import type { Kind } from "@mediabus/core/kind";
import type { Tools } from "@mediabus/core/tools";
import { catalog } from "@mediabus/runtime/catalog";
import { createMediaReader } from "@mediabus/runtime/media-reader";
import { parseConfig } from "./config.ts";
import { localFile, mediaTools } from "./fixtures.ts";
import { speechTools } from "./speech.ts";

export const messageFacts: MessageFacts = { attachmentIndex: 0, uri: "s3://inbox/uploads/a" };

export interface ReaderSetup {
  keys?: Keys;
  env?: NodeJS.ProcessEnv;
  tools?: Partial<Tools>;
  facts?: Partial<MessageFacts>;
}

/** The real engine, which sees no variable of this process but those that it is given. */
export const readerWith = ({ keys = {}, env = {}, tools }: ReaderSetup = {}) =>
  createMediaReader({
    tools: {
      ...mediaTools,
      ...speechTools(),
      ...tools,
    },
    keys: async () => keys,
    env,
    warn() {},
  });

/** The entry that a user gets by writing this in the config. `words` and `speakers` go to its section. */
export function entryFor(kind: Kind, written: object, keys: Keys = {}) {
  const { words, speakers, languages, ...model } = written as Record<string, unknown>;
  const { config } = parseConfig(
    JSON.stringify({ tools: { media: { [kind]: { models: [model], words, speakers, languages } } } }),
  );
  const chain = resolveChain(config, kind, { catalog, keyNames: new Set(Object.keys(keys)), clis: [] });
  return chain.find(({ origin }) => origin.includes("models[0]")) as Entry;
}

/** What one entry makes of one file: its reading, or its `Failure`. */
export async function readThrough(entry: Entry, path: string, setup: ReaderSetup = {}) {
  await using media = await readerWith(setup).open(await localFile(path), entry.kind);
  return await orFailure(media.read(entry, { ...messageFacts, ...setup.facts }));
}
