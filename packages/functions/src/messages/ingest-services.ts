import type { IngestServices } from "@mediabus/core/message/inbox";
import { attachmentAccess } from "@mediabus/runtime/attachments";
import { inbox } from "./inbox.ts";
import { messageServices } from "./services.ts";

/** Kept back from the downloads for storing them and starting their message. */
const wrapUpMs = 20_000;

/** For one invocation, which is stopped at `endsAt`. */
export function ingestServices(endsAt: number): IngestServices {
  return {
    ...messageServices,
    inbox,
    ...attachmentAccess(messageServices.config.media.urls, process.env, endsAt - wrapUpMs),
  };
}
