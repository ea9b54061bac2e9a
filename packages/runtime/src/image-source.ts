import { randomUUID } from "node:crypto";
import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import { attachmentVersion } from "@mediabus/core/intake/attachment-path";
import type { Inbox } from "@mediabus/core/intake/inbox";
import { type ImageSource, imageUrlRules } from "@mediabus/core/music/reference-images";
import type { ResultStore } from "@mediabus/core/storage/results";
import { attachmentAccess } from "./attachments.ts";

/** A file in the inbox is pinned by its version. A URL is fetched once, and its copy is used from then on. */
export function inboxImageSource(
  config: Config,
  env: NodeJS.ProcessEnv,
  { inbox, results }: { inbox: Inbox; results: ResultStore },
): ImageSource {
  const { classify, download } = attachmentAccess(imageUrlRules(config), env);
  return {
    async fromPath(path) {
      const { key, versionId } = attachmentVersion(path, inbox.bucket);
      const file = await inbox.open(key, versionId);
      if (!file) throw new Failure("notFound", "The inbox has no such file. Upload it before the call.");
      return { ...file.location, ...(await classify(file)), bytes: file.bytes };
    },
    async fromUrl(url) {
      await using file = await download(url, url);
      const { contentType, kind, bytes } = file;
      const key = `work/reference-images/${randomUUID()}`;
      if (kind === "image") await results.putFile(key, file);
      return { uri: results.uriOf(key), contentType, kind, bytes };
    },
  };
}
