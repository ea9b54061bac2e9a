import * as z from "zod";
import { Input } from "../events/message-events.ts";
import { Failure, orFailure } from "../failure.ts";
import { attachmentVersion } from "../intake/attachment-path.ts";
import type { IngestServices, StoredFile } from "../intake/inbox.ts";
import { manifestBytes, parseManifest } from "../intake/manifest.ts";
import { lateFileMs, openAsOf, timeOf } from "../intake/pin-version.ts";
import { Content, isManifest, type MessageRow, resultsFolder } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { decodeText } from "../parsing/decode-text.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { unstashIfKept } from "../storage/results.ts";
import type { EraserServices } from "./stores.ts";

export const InboxFile = z.object({ key: z.string(), versionId: z.string().optional() });
export type InboxFile = z.infer<typeof InboxFile>;

const Repeat = z.object({ input: Input });

/** The versions that are this message's: its own object, its repeats', and what their manifests name. */
export async function inboxFilesOf(
  { messageId, input, content }: MessageRow,
  { inbox, eraser, results }: EraserServices & Pick<MessageServices, "results">,
): Promise<InboxFile[]> {
  const noteKeys = await eraser.resultKeys(`${resultsFolder(messageId)}/repeats/`);
  const notes = await mapFewAtOnce(noteKeys, (key) => results.getText(key));
  const inputs = [input, ...notes.flatMap((note) => (note ? Repeat.parse(JSON.parse(note)).input : []))];
  const stored = content && isManifest(input) ? await unstashIfKept(results, content, Content) : undefined;
  const pinned = (stored?.attachments ?? []).flatMap(({ origin, location }) =>
    origin === "path" && location ? { key: keyIn(inbox, location.uri), versionId: location.versionId } : [],
  );
  const named = await mapFewAtOnce(inputs.filter(isManifest), async (manifest) => {
    const file = await inbox.open(manifest.key, manifest.versionId);
    if (!file) return [];
    const { paths, privateUrls } = namesIn(await manifestBytes(file));
    const unpinned = stored && manifest === input ? [] : paths;
    const found = await mapFewAtOnce(unpinned, (path) => versionMeant(path, manifest.key, file, { inbox, results }));
    return [...found.flat(), ...privateUrls.map((key) => ({ key }))];
  });
  const files: InboxFile[] = [...pinned, ...named.flat(), ...inputs.map(({ key, versionId }) => ({ key, versionId }))];
  return [...new Map(files.map((file) => [JSON.stringify(file), file])).values()];
}

export function keyIn(store: { uriOf(key: string): string }, uri: string): string {
  return uri.slice(store.uriOf("").length);
}

function namesIn(bytes: Uint8Array): { paths: string[]; privateUrls: string[] } {
  try {
    const { attachments, privatePassword = [] } = parseManifest(bytes);
    return {
      paths: attachments.flatMap(({ path }) => path ?? []),
      privateUrls: attachments.flatMap(({ privateUrl }) => privateUrl ?? []).concat(privatePassword),
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // A broken manifest's files were uploaded all the same.
    const texts = [...new Set((decodeText(bytes) ?? new TextDecoder().decode(bytes)).split('"'))];
    return {
      paths: texts.filter((text) => text.includes("attachments/")),
      privateUrls: texts.filter((text) => /^urls\/[\da-f-]{36}$/.test(text)),
    };
  }
}

/** For a manifest that pinned nothing. A version from long before or after it may well be another sender's. */
async function versionMeant(
  path: string,
  manifestKey: string,
  manifest: StoredFile,
  stores: Pick<IngestServices, "inbox" | "results">,
): Promise<InboxFile[]> {
  const { inbox } = stores;
  const named = await orFailure(Promise.try(attachmentVersion, path, inbox.bucket));
  if (named instanceof Failure) return [];
  if (named.versionId) return [named];
  const file = await orFailure(openAsOf(named.key, timeOf(manifest, manifestKey, inbox), stores));
  if (!file || file instanceof Failure || Math.abs(file.writtenAt - manifest.writtenAt) > lateFileMs) return [];
  return [{ key: named.key, versionId: file.location.versionId }];
}
