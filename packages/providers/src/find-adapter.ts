import { vendorOf } from "@mediabus/core/chain/catalog";
import type { ProviderEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { Adapter, Provider } from "./adapter.ts";
import { openAiChat } from "./protocols/openai-chat.ts";
import { openAiTranscription } from "./protocols/openai-transcription.ts";

export async function findAdapter(entry: ProviderEntry): Promise<Adapter> {
  const adapter = (await providerOf(entry))[entry.capability];
  if (adapter) return adapter;
  throw new Failure("unsupported", `${entry.provider} cannot read ${entry.capability}. Choose another provider.`);
}

async function providerOf({ provider, baseUrl }: ProviderEntry): Promise<Provider> {
  const vendor = vendorOf(provider);
  if (!vendor && baseUrl) return { image: openAiChat(), audio: openAiTranscription() };
  if (!vendor) return { image: (await import("./protocols/pi-ai.ts")).piAi };
  const onlyMakesMusic = Object.keys(vendor.models).length === 0;
  // The bundler makes a chunk of every file that this pattern fits.
  return onlyMakesMusic ? {} : (await import(`./vendors/${vendor.id}.ts`)).provider;
}
