import type { Track } from "@mediabus/core/events/music-task";
import { Failure } from "@mediabus/core/failure";
import type { Location } from "@mediabus/core/files";
import type { Inbox } from "@mediabus/core/intake/inbox";
import type { LocalCopy } from "@mediabus/core/job/services";
import type { TrackStore } from "@mediabus/core/music/ports";
import type { ResultStore } from "@mediabus/core/storage/results";
import { chunksOf, readRange } from "@mediabus/media/file-source";
import type { Objects } from "./objects.ts";
import type { Room } from "./room.ts";

/** An object in the inbox is never overwritten. */
export const onlyVersion = "1";

export const inboxUri = (key: string): string => `mediabus://inbox/${key}`;
export const resultUri = (key: string): string => `mediabus://results/${key}`;

export function inboxOf(objects: Objects): Inbox {
  return {
    bucket: "inbox",
    uriOf: inboxUri,
    async open(key) {
      const object = objects.get(inboxUri(key));
      if (!object) return undefined;
      const { uri, bytes, writtenAt, text, metadata = {} } = object;
      const read = async (start: number, end: number): Promise<Uint8Array> =>
        text === undefined
          ? readRange(requireFile(objects, uri).path, start, end)
          : Buffer.from(text).subarray(start, end);
      return { location: { uri, versionId: onlyVersion }, metadata, writtenAt, bytes, read };
    },
    async versionsOf(key) {
      const object = objects.get(inboxUri(key));
      return object ? [{ versionId: onlyVersion, writtenAt: object.writtenAt, etag: onlyVersion }] : [];
    },
    erase: (key) => objects.delete(inboxUri(key)),
  };
}

export function resultsOf(objects: Objects, room?: Room): ResultStore {
  return {
    uriOf: resultUri,
    put: async (key, content) =>
      typeof content === "string"
        ? objects.putText(resultUri(key), content)
        : objects.putFile(resultUri(key), [content]),
    putFile(key, { path }) {
      const uri = resultUri(key);
      const tenant = objects.tenantOf({ uri });
      const [content, kind] = [chunksOf(path), key.startsWith("work/") ? "scratch" : undefined] as const;
      return objects.putFile(uri, room && tenant ? room.metered(tenant, content, kind) : content);
    },
    getText: async (key) => objects.get(resultUri(key))?.text,
  };
}

export function tracksOf(objects: Objects): TrackStore {
  const find = async (folder: string): Promise<Track[]> =>
    objects.startingWith(resultUri(`tracks/${folder}/`)).map(({ uri, contentType = "", bytes, durationSeconds }) => {
      return { uri, filename: uri.slice(uri.lastIndexOf("/") + 1), contentType, bytes, durationSeconds };
    });
  return {
    async save(folder, filename, { bytes, contentType, durationSeconds }) {
      const uri = resultUri(`tracks/${folder}/${filename}`);
      await objects.putFile(uri, [bytes], { contentType, durationSeconds });
      return { uri, filename, contentType, bytes: bytes.length, durationSeconds };
    },
    find,
    async erase(taskId) {
      for (const { uri } of await find(taskId)) await objects.delete(uri);
    },
  };
}

/** A file is read where it lies, so there is no copy to make or to remove. */
export async function fileInPlace(objects: Objects, { uri }: Location): Promise<LocalCopy> {
  return { ...requireFile(objects, uri), [Symbol.asyncDispose]: async () => {} };
}

function requireFile(objects: Objects, uri: string): { path: string; sha256: string } {
  const file = objects.fileOf(uri);
  if (!file) throw new Failure("notFound", "The file was deleted before it could be read.");
  return file;
}
