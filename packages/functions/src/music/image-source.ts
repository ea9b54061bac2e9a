import { randomUUID } from "node:crypto";
import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import { attachmentVersion } from "@mediabus/core/message/attachment-path";
import { type ImageSource, imageUrlRules } from "@mediabus/core/music/reference-images";
import { attachmentAccess } from "@mediabus/runtime/attachments";
import { s3ResultStore } from "../aws/s3-result-store.ts";
import { setting } from "../aws/settings.ts";
import { inbox } from "../messages/inbox.ts";

/** A file in the inbox is pinned by its version. A URL is fetched once, and its copy is used from then on. */
export function awsImageSource(config: Config): ImageSource {
  const { classify, download } = attachmentAccess(imageUrlRules(config), process.env);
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
      const results = s3ResultStore(setting("RESULTS_BUCKET"));
      const key = `work/reference-images/${randomUUID()}`;
      if (kind === "image") await results.putFile(key, file);
      return { uri: results.uriOf(key), contentType, kind, bytes };
    },
  };
}
