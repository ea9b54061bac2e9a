import type { AttachmentResult } from "@mediabus/core/events/message-events";
import { shorten } from "@mediabus/core/text";
import type { Context } from "hono";

const maxChars = 1000;

/** For an answer whose body has no place to say who read it, or what is missing. */
export function setReadingHeaders(http: Context, { partial, model, warnings }: AttachmentResult): void {
  http.header("mediabus-model", model && asAscii(model));
  http.header("mediabus-partial", partial ? "true" : undefined);
  http.header("mediabus-warning", warnings && asAscii(warnings.join(" ")));
}

function asAscii(text: string): string {
  return shorten(text, maxChars).replace(/[^ -$&-~]+/g, encodeURIComponent);
}
