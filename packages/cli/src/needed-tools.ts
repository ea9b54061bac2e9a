import { type Capability, capabilities } from "@mediabus/core/capability";
import { resolveChain } from "@mediabus/core/chain/resolve";
import type { Config } from "@mediabus/core/config/config";
import { ensureTools } from "@mediabus/local/toolchain/ensure";
import { describeFile, isUrl } from "./inputs.ts";
import type { Terminal } from "./terminal/terminal.ts";

type Tool = "ffmpeg" | "whisper" | "emulator";

export function installTools(needs: Tool[], config: Config, terminal: Terminal): ReturnType<typeof ensureTools> {
  return ensureTools({ needs, model: config.media.audio.localModel, progress: terminal.note });
}

/** The tools that these kinds of media could call for. A photo should not wait for whisper.cpp to be built. */
export function toolsForKinds(config: Config, kinds: readonly Capability[] = capabilities): Tool[] {
  const { media } = config;
  const enabled = kinds.filter((kind) => media[kind].enabled);
  if (enabled.length === 0) return [];
  const hasSound = enabled.some((kind) => kind === "audio" || (kind === "video" && media.video.fallback));
  // Whether whisper.cpp is in the chain depends on the config alone, and not on keys or CLIs.
  const chain = resolveChain(config, "audio", { keyNames: new Set(), clis: [] });
  const usesWhisper = hasSound && media.audio.enabled && chain.some((entry) => entry.type === "whisper");
  return usesWhisper ? ["ffmpeg", "whisper"] : ["ffmpeg"];
}

export async function toolsForInputs(config: Config, inputs: readonly string[]): Promise<Tool[]> {
  // What is behind a URL is unknown until it is fetched.
  if (inputs.some(isUrl)) return toolsForKinds(config);
  const files = await Promise.all(inputs.map(describeFile));
  const kinds = files.flatMap(({ capability }) => capability ?? []);
  return toolsForKinds(config, kinds);
}
