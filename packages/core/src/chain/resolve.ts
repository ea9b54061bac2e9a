import type { Capability } from "../capability.ts";
import type { Config, Model } from "../config/config.ts";
import { bundledWhisperCommand, isBundledWhisper } from "./commands.ts";
import { detectModels } from "./detect.ts";
import type { ChainEnvironment, Entry } from "./entry.ts";
import { isPreferred } from "./preferred.ts";
import { entryOf } from "./to-entry.ts";

const localFallback: Model = { type: "cli", command: bundledWhisperCommand, args: [], origin: "the bundled fallback" };

/** The entries to try for one kind of media, in order. A disabled capability has none. */
export function resolveChain(
  config: Config,
  capability: Capability,
  environment: ChainEnvironment,
  activeModel = config.media.activeModel,
): Entry[] {
  const { enabled, models: configured, preferredModel } = config.media[capability];
  if (!enabled) return [];
  const models = configured.length > 0 ? [...configured] : detectModels(config, capability, environment, activeModel);
  const hasWhisper = models.some((model) => model.type === "cli" && isBundledWhisper(model));
  if (capability === "audio" && config.media.audio.localFallback && !hasWhisper) models.push(localFallback);
  const rank = (model: Model): number => (preferredModel && isPreferred(model, preferredModel, capability) ? 0 : 1);
  const ordered = models.toSorted((a, b) => rank(a) - rank(b));
  return withoutRepeats(ordered.map((model) => entryOf(model, config, capability, environment.keyNames)));
}

/** The very same request would only fail the same way again. */
function withoutRepeats(entries: Entry[]): Entry[] {
  const alike = Map.groupBy(entries, (entry) => JSON.stringify({ ...entry, origin: undefined }));
  return [...alike.values()].flatMap((group) => group.slice(0, 1));
}
