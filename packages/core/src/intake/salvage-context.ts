import type { Context } from "../events/envelope.ts";
import { decodeText } from "../parsing/decode-text.ts";
import { foldName } from "../parsing/nearest-name.ts";
import { scalarFieldsIn, structureProblem } from "../parsing/structure.ts";
import { utf8Length } from "../storage/results.ts";
import { fromJson } from "../text.ts";
import { maxManifestDepth } from "./manifest.ts";
import { ManifestFields } from "./manifest-fields.ts";

/** Leaves the event room for the rest. */
const maxMetadataBytes = 200_000;

/** What can be read of where a broken manifest came from, so that its sender can be told. */
export function salvageContext(bytes: Uint8Array): Context {
  // A manifest in another encoding, or one that is cut inside a character, still has ids that can be read.
  const text = decodeText(bytes) ?? new TextDecoder().decode(bytes);
  const fields = new Map(scalarFieldsIn(text).map(([key, value]) => [foldName(key), value]));
  const label = (name: string): string | undefined => {
    const value = ManifestFields.shape.SessionKey.safeParse(fields.get(name)).data;
    return value?.includes("\uFFFD") ? undefined : value;
  };
  return {
    // Also as it is most often misspelt, so that erasing the tenant finds this message.
    tenant: ManifestFields.shape.Tenant.safeParse(fields.get("tenant") ?? fields.get("tenantid")).data,
    sessionKey: label("sessionkey") ?? label("session"),
    channel: label("channel") ?? label("surface") ?? label("provider"),
    chatType: label("chattype"),
    metadata: metadataIn(text) ?? {},
  };
}

function metadataIn(text: string): Context["metadata"] | undefined {
  if (structureProblem(text, maxManifestDepth)) return undefined;
  const [, written] = Object.entries(fromJson(text) ?? {}).find(([key]) => foldName(key) === "metadata") ?? [];
  const { data: metadata } = ManifestFields.shape.Metadata.safeParse(written);
  return utf8Length(JSON.stringify(metadata ?? {})) <= maxMetadataBytes ? metadata : undefined;
}
