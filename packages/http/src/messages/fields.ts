import { maxManifestDepth } from "@mediabus/core/intake/manifest";
import { ManifestFields } from "@mediabus/core/intake/manifest-fields";
import { MessageOptions } from "@mediabus/core/message/options";
import { structureProblem } from "@mediabus/core/parsing/structure";
import { fromJson } from "@mediabus/core/text";
import * as z from "zod";

const { SessionKey: label, Metadata: metadata, IdempotencyKey: idempotencyKey } = ManifestFields.shape;

/** What goes with a file that is sent with no manifest. */
export const MessageFields = z.strictObject({
  caption: z.string().optional(),
  sessionKey: label,
  channel: label,
  chatType: label,
  options: MessageOptions.optional(),
  metadata,
  idempotencyKey,
});

const asJson = (example: string) =>
  z.string().transform((text, context): unknown => {
    const value = fromJson(text);
    // It will lie one level down, in a manifest.
    const message =
      value === undefined ? `must be JSON, such as ${example}.` : structureProblem(text, maxManifestDepth - 1)?.message;
    if (!message) return value;
    context.addIssue({ code: "custom", message });
    return z.NEVER;
  });

export const MessageForm = MessageFields.omit({ idempotencyKey: true }).extend({
  // A browser sends each line break of a form's text as two characters.
  caption: z
    .string()
    .overwrite((text) => text.replaceAll("\r\n", "\n"))
    .optional(),
  options: asJson('{"audio":{"language":"de"}}')
    .pipe(MessageOptions)
    .optional()
    .describe("A manifest's `Options`, as JSON."),
  metadata: asJson('{"replyTo":"917"}').pipe(metadata).optional().describe("A manifest's `Metadata`, as JSON."),
});
