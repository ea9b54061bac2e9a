import { Failure } from "../failure.ts";
import { stableId } from "../ids.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import type { ResultStore } from "../storage/results.ts";
import type { Inbox, ObjectVersion, StoredFile } from "./inbox.ts";
import { hasSameBytes } from "./same-bytes.ts";

// Senders share keys, so of a key's versions some may be another chat's. One sender who uses a key again has named
// each earlier version in a manifest. So manifests note what they name, and a version with no note is a rival.

/** How long a manifest and its files may lie apart, either way round. */
export const lateFileMs = 60_000;

interface Stores {
  inbox: Inbox;
  results: ResultStore;
}

export function namedNoteKey(key: string, versionId: string | undefined): string {
  return `results/named/${stableId(key, versionId)}`;
}

export function noteNamed(key: string, versionId: string | undefined, { results }: Stores): Promise<void> {
  return results.put(namedNoteKey(key, versionId), "{}", "application/json");
}

/** A manifest's time as a listing gives it, which may be finer than its `writtenAt`. It is listed once, if at all. */
export function timeOf({ writtenAt, location }: StoredFile, key: string, inbox: Inbox): () => Promise<number> {
  let listed: Promise<number> | undefined;
  const list = async (): Promise<number> =>
    (await inbox.versionsOf(key)).find(({ versionId }) => versionId === location.versionId)?.writtenAt ?? writtenAt;
  return () => (listed ??= list());
}

/**
 * The version of a file that a manifest means when it names none. Throws `ambiguous` if it may be another sender's.
 * `note` is told of the likeliest one even then, or one clash would make all that follow ambiguous.
 */
export async function openAsOf(
  key: string,
  manifestTime: () => Promise<number>,
  { inbox, results }: Stores,
  note?: (versionId: string) => Promise<void>,
): Promise<StoredFile | undefined> {
  const versions = await inbox.versionsOf(key);
  const time = versions.length > 1 ? await manifestTime() : Infinity;
  const meant = likeliestAt(time, versions);
  if (!meant) return undefined;
  const [file] = await Promise.all([inbox.open(key, meant.versionId), note?.(meant.versionId)]);
  async function isRival({ versionId }: ObjectVersion): Promise<boolean> {
    if ((await results.getText(namedNoteKey(key, versionId))) !== undefined) return false;
    // Under a KMS key, or sent in parts, equal files have different ETags.
    const other = await inbox.open(key, versionId);
    return !file || !other || !(await hasSameBytes(file, other));
  }
  if ((await mapFewAtOnce(rivalsOf(meant, time, versions), isRival)).includes(true)) {
    throw new Failure(
      "ambiguous",
      "The file was written again before a manifest had named it, so it is not known which version is meant. Give each file a key of its own, or end its path in ?versionId=V.",
    );
  }
  return file;
}

const isFile = ({ etag }: ObjectVersion): boolean => etag !== undefined;

/** The newest that is no later than the manifest, else the first to arrive. `versions` are oldest first. */
function likeliestAt(time: number, versions: readonly ObjectVersion[]): ObjectVersion | undefined {
  // A deletion in the manifest's own second may have come after it.
  const newest = versions.findLast(
    (version) => version.writtenAt < time || (version.writtenAt === time && isFile(version)),
  );
  return newest && isFile(newest) ? newest : versions.find((version) => version.writtenAt > time && isFile(version));
}

/**
 * The other contents that the manifest could mean. One from long before is none, or a file that was never sent would
 * spoil its key for good.
 */
function rivalsOf(meant: ObjectVersion, time: number, versions: readonly ObjectVersion[]): ObjectVersion[] {
  const at = versions.indexOf(meant);
  return (meant.writtenAt > time ? versions.slice(at + 1) : versions.slice(0, at)).filter(
    (other) => isFile(other) && other.etag !== meant.etag && Math.abs(other.writtenAt - meant.writtenAt) <= lateFileMs,
  );
}
