import { HeadObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { eraseFolder } from "@mediabus/core/erase/stores";
import type { Track } from "@mediabus/core/events/music-task";
import type { TrackStore } from "@mediabus/core/music/ports";
import { s3, s3Uri } from "../aws/s3-objects.ts";
import { setting } from "../aws/settings.ts";
import { remover, resultKeys } from "../erase/remover.ts";

const Bucket = setting("RESULTS_BUCKET");

/** One write stores a track with all that is known of it, so a track that is there can always be adopted. */
export const trackStore: TrackStore = {
  async save(folder, filename, { bytes, contentType, durationSeconds }) {
    const Key = `tracks/${folder}/${filename}`;
    const Metadata = { "format-version": "1", ...(durationSeconds && { "duration-seconds": `${durationSeconds}` }) };
    await s3.send(new PutObjectCommand({ Bucket, Key, Body: bytes, ContentType: contentType, Metadata }));
    return { uri: s3Uri(Bucket, Key), filename, contentType, bytes: bytes.length, durationSeconds };
  },
  find: async (folder) => Promise.all((await resultKeys(`tracks/${folder}/`)).map(describe)),
  async erase(taskId) {
    await eraseFolder(`tracks/${taskId}`, { ...remover, resultKeys });
  },
};

async function describe(Key: string): Promise<Track> {
  const { ContentType = "", ContentLength = 0, Metadata = {} } = await s3.send(new HeadObjectCommand({ Bucket, Key }));
  return {
    uri: s3Uri(Bucket, Key),
    filename: Key.slice(Key.lastIndexOf("/") + 1),
    contentType: ContentType,
    bytes: ContentLength,
    durationSeconds: Number(Metadata["duration-seconds"]) || undefined,
  };
}
