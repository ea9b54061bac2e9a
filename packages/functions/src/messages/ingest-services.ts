import type { IngestServices } from "@mediabus/core/message/inbox";
import { classify } from "@mediabus/media/classify";
import { inbox } from "./inbox.ts";
import { messageServices } from "./services.ts";

/** Kept back from the downloads for storing them and starting their message. */
const wrapUpMs = 20_000;

/** For one invocation, which is stopped at `endsAt`. */
export function ingestServices(endsAt: number): IngestServices {
  return {
    ...messageServices,
    inbox,
    classify,
    async download(url) {
      const { fetchAttachment } = await import("@mediabus/providers/download/fetch-attachment");
      return fetchAttachment(url, messageServices.config.media.urls, process.env, endsAt - wrapUpMs);
    },
  };
}
