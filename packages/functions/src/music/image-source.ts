import type { Config } from "@mediabus/core/config";
import type { ImageSource } from "@mediabus/core/music/reference-images";
import { inboxImageSource } from "@mediabus/runtime/image-source";
import { s3ResultStore } from "../aws/s3-result-store.ts";
import { setting } from "../aws/settings.ts";
import { inbox } from "../messages/inbox.ts";

export function awsImageSource(config: Config): ImageSource {
  return inboxImageSource(config, process.env, { inbox, results: s3ResultStore(setting("RESULTS_BUCKET")) });
}
