import { Failure } from "../failure.ts";
import type { Inbox, ObjectVersion, StoredFile } from "./inbox.ts";

/** How long a manifest and its files may lie apart, either way round. */
export const lateFileMs = 60_000;

/**
 * The version of a file that a manifest means when it names none: the newest that is no later than the manifest, else
 * the first to arrive. Senders share keys, so the newest of all may be another chat's.
 */
export async function openAsOf(key: string, manifest: ManifestTime, inbox: Inbox): Promise<StoredFile | undefined> {
  const newest = await inbox.open(key);
  if (newest && newest.writtenAt < manifest.writtenAt) return newest;
  const versions = await inbox.versionsOf(key);
  const meant = versions.length > 1 ? versionAt(await manifest.listedAt(), versions) : versions.find(isFile);
  if (!meant) return undefined;
  return meant.versionId === newest?.location.versionId ? newest : inbox.open(key, meant.versionId);
}

export interface ManifestTime {
  writtenAt: number;
  /** Its time as a listing gives it, which may be finer than `writtenAt`. */
  listedAt(): Promise<number>;
}

const isFile = ({ etag }: ObjectVersion): boolean => etag !== undefined;

/** `versions` are oldest first. Throws `ambiguous` where their times leave more than one content possible. */
export function versionAt(time: number, versions: readonly ObjectVersion[]): ObjectVersion | undefined {
  const earlier = versions.findLast(({ writtenAt }) => writtenAt < time);
  const tied = versions.filter((version) => version.writtenAt === time && isFile(version));
  const kept = earlier && isFile(earlier) ? earlier : undefined;
  if (tied.length === 0) return kept ?? versions.find((version) => version.writtenAt > time && isFile(version));
  // A key that one sender uses again and again must keep working, so a version from long before is no rival.
  const rivals = kept && time - kept.writtenAt <= lateFileMs ? [kept, ...tied] : tied;
  if (new Set(rivals.map(({ etag }) => etag)).size === 1) return tied[0];
  throw new Failure(
    "ambiguous",
    "The file was overwritten in the same second as its manifest was written, so it is not known which version is meant. Give each file a key of its own, or end its path in ?versionId=V.",
  );
}
