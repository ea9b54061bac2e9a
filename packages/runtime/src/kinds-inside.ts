import { resolveChain } from "@mediabus/core/chain/resolve";
import type { Config } from "@mediabus/core/config";
import type { LocalFile } from "@mediabus/core/files";
import type { Kind } from "@mediabus/core/kind";
import { createMediaReader } from "./media-reader.ts";
import { toolPaths } from "./tools.ts";

/** The kinds of the files inside a document, for whoever must install their tools before it is sent. */
export async function kindsInside(document: LocalFile, config: Config, env: NodeJS.ProcessEnv): Promise<Kind[]> {
  const reader = createMediaReader({ tools: await toolPaths(), keys: async () => ({}), env, warn() {} });
  const entry = resolveChain(config, "document", await reader.environment()).find((one) => one.type === "engine");
  await using media = await reader.open(document, "document");
  return entry ? (await media.unpack(entry)).files.flatMap(({ file }) => file?.kind ?? []) : [];
}
