import { Failure } from "@mediabus/core/failure";
import type { MessageAccepted } from "@mediabus/core/http/shapes";
import { manifestOf, maxAttachments, parseManifest } from "@mediabus/core/intake/manifest";
import { MessageOptions } from "@mediabus/core/message/options";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import * as z from "zod";
import { shortBodyOf } from "../body.ts";
import { isForm, receiveForm } from "../form.ts";
import { isWebUrl, ownUpload, pathOf } from "../inbox-keys.ts";
import { type Exchange, idempotencyKeyOf } from "../route.ts";
import { Sending } from "../sending.ts";
import { MessageForm } from "./fields.ts";

const configDecides = "The server's config decides which models read.";

/** What a caller may write of a manifest. The manifest's own parser reads it, and also takes OpenClaw's spellings. */
export const CallersManifest = z
  .object({
    Body: z.string().describe("The caption."),
    MediaUrls: z.array(z.string()).describe("http or https."),
    MediaPaths: z.array(z.string()).describe("Each is the `uri` of an upload of your own."),
    MediaFilenames: z.array(z.string()),
    SessionKey: z.string(),
    Channel: z.string(),
    ChatType: z.string(),
    Metadata: z.record(z.string(), z.unknown()),
    Options: MessageOptions,
    IdempotencyKey: z.string(),
    SpeechOnly: z.strictObject({}).describe("Reads a video for its sound alone."),
  })
  .partial();

/** Resolves once nothing can lose the message. */
export async function acceptMessage(exchange: Exchange): Promise<MessageAccepted> {
  const idempotencyKey = idempotencyKeyOf(exchange);
  // A manifest may have its key inside.
  await using sending = new Sending(exchange, { mayBeRepeat: Boolean(idempotencyKey) || !isForm(exchange) });
  return await (isForm(exchange) ? acceptForm : acceptManifest)(exchange, sending, idempotencyKey);
}

async function acceptForm(exchange: Exchange, sending: Sending, idempotencyKey?: string): Promise<MessageAccepted> {
  const { fields, files } = await receiveForm(exchange, sending, maxAttachments);
  const form = parseOrFail(MessageForm, fields, "The form");
  if (files.length === 0) throw new Failure("badRequest", 'The form has no "file". With curl, add -F file=@note.oga.');
  const attachments = files.map((file) => ({ path: pathOf(file), filename: file.filename }));
  return sending.send(manifestOf({ ...form, idempotencyKey }, attachments));
}

async function acceptManifest(exchange: Exchange, sending: Sending, idempotencyKey?: string): Promise<MessageAccepted> {
  const contentType = exchange.http.req.header("content-type") ?? "";
  if (/^(audio|video|image|multipart)\//i.test(contentType)) {
    throw new Failure("badRequest", "Send a multipart form, as `curl -F file=@note.oga` does, or a JSON manifest.");
  }
  const manifest = parseManifest(await shortBodyOf(exchange.http.req.raw));
  const { context, attachments } = manifest;
  if (context.tenant !== undefined && context.tenant !== exchange.tenant)
    throw notOverHttp("Tenant", "The key decides it.");
  if (manifest.activeModel) throw notOverHttp("ActiveModel", configDecides);
  if (manifest.speechOnly?.model) throw notOverHttp("SpeechOnly.model", configDecides);
  if (manifest.privatePassword) throw notOverHttp("PrivatePassword", "Put it in Options.document.password.");
  if (attachments.some(({ privateUrl }) => privateUrl)) throw notOverHttp("PrivateUrls", "Put each URL in MediaUrls.");
  if (attachments.some(({ url }) => url && !isWebUrl(url))) {
    throw new Failure("badRequest", "Each of MediaUrls must start with http:// or https://.");
  }

  const key = idempotencyKey ?? manifest.idempotencyKey;
  const uploads = await Promise.all(attachments.map(({ path }) => (path ? ownUpload(exchange, path) : undefined)));
  const urls = await Promise.all(attachments.map(({ url }) => (url ? sending.nameUrl(url, key) : undefined)));
  const stored = attachments.map(({ declaredType, filename }, index) => {
    const upload = uploads[index];
    return { declaredType, filename: filename ?? upload?.filename, path: upload && pathOf(upload), ...urls[index] };
  });
  return sending.send({ ...manifest, idempotencyKey: key, attachments: stored });
}

function notOverHttp(field: string, advice: string): Failure {
  return new Failure("badRequest", `A manifest that comes over HTTP cannot set ${field}. ${advice}`);
}
