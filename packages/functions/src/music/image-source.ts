import { randomUUID } from "node:crypto";
import type { Config } from "@mediabus/core/config/config";
import { Failure } from "@mediabus/core/failure";
import { attachmentKey } from "@mediabus/core/message/attachment-path";
import { type ImageSource, imageUrlRules } from "@mediabus/core/music/reference-images";
import { classify } from "@mediabus/media/classify";
import { s3ResultStore } from "../aws/s3-result-store.ts";
import { setting } from "../aws/settings.ts";
import { inbox } from "../messages/inbox.ts";

/** A file in the inbox is pinned by its version. A URL is fetched once, and its copy is used from then on. */
export function awsImageSource(config: Config): ImageSource {
  return {
    async fromPath(path) {
      const file = await inbox.open(attachmentKey(path, inbox.bucket));
      if (!file) throw new Failure("notFound", "The inbox has no such file. Upload it before the call.");
      return { ...file.location, ...(await classify(file)), bytes: file.bytes };
    },
    async fromUrl(url) {
      const { fetchAttachment } = await import("@mediabus/providers/download/fetch-attachment");
      await using file = await fetchAttachment(url, imageUrlRules(config), process.env);
      const { contentType, capability, bytes } = file;
      const results = s3ResultStore(setting("RESULTS_BUCKET"));
      const key = `work/reference-images/${randomUUID()}`;
      if (capability === "image") await results.putFile(key, file);
      return { uri: results.uriOf(key), contentType, capability, bytes };
    },
  };
}
