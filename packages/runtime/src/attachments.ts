import type { Config } from "@mediabus/core/config";
import type { AttachmentServices } from "@mediabus/core/intake/inbox";
import { classify } from "@mediabus/media/classify";

export { classify };

/** How this machine finds out what an attachment is. A download that has not ended by `endsAt` is a timeout. */
export function attachmentAccess(
  rules: Config["media"]["urls"],
  env: NodeJS.ProcessEnv,
  endsAt?: number,
): Pick<AttachmentServices, "classify" | "download"> {
  return {
    classify,
    download: async (url, owner) =>
      (await import("./download/fetch-attachment.ts")).fetchAttachment(url, owner, rules, env, endsAt),
  };
}
