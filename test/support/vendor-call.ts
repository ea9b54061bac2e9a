import type { ProviderEntry } from "@mediabus/core/chain/entry";
import { orFailure } from "@mediabus/core/failure";
import type { Kind } from "@mediabus/core/kind";
import { namedByContent } from "@mediabus/media/formats";
import type { Call } from "@mediabus/providers/adapter";
import { createHttp } from "@mediabus/providers/http/client";
import { withoutMarkup } from "@mediabus/providers/markup";
import { findAdapter } from "@mediabus/providers/read-with-provider";
import { tidy } from "@mediabus/runtime/tidy";
import { fixture, localFile } from "./fixtures.ts";
import { entryFor } from "./vendor-reader.ts";
import { startVendorServer, type VendorReply } from "./vendor-server.ts";

export const sampleOf = (kind: Kind) =>
  fixture(({ image: "photo.jpg", audio: "voice.wav", video: "video.mp4" } as const)[kind]);

export const directHttp = createHttp({ env: {}, warn() {} });

/** Hands a ready file straight to the adapter of a config's `model`, with no ffmpeg in between. */
export async function callAdapter(kind: Kind, model: object, call: Partial<Call> = {}) {
  const entry = entryFor(kind, model) as ProviderEntry;
  const adapter = await findAdapter(entry);
  const reading = adapter.read({
    ...entry,
    baseUrl: entry.baseUrl ?? "",
    key: "test-key",
    file: call.file ?? namedByContent(await localFile(await sampleOf(kind))),
    http: directHttp,
    signal: AbortSignal.timeout(30_000),
    env: {},
    ...call,
  });
  return orFailure(reading.then((answer) => tidy(withoutMarkup(answer, kind))));
}

/** One call to a stand-in that gives `reply`, or its usual good one: what was sent, and what we made of the answer. */
export async function askStandIn(kind: Kind, model: object, reply?: VendorReply) {
  await using vendor = await startVendorServer(() => reply);
  const outcome = await callAdapter(kind, { baseUrl: `${vendor.url}/v1`, ...model });
  const [request] = vendor.requests;
  if (!request) throw new Error("The adapter sent nothing", { cause: outcome });
  return { outcome, request };
}
