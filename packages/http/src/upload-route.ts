import { Failure } from "@mediabus/core/failure";
import { PresignedUpload } from "@mediabus/core/http/shapes";
import { asFilename } from "@mediabus/core/intake/filename";
import { manifestOf } from "@mediabus/core/intake/manifest";
import { withPrivatePassword } from "@mediabus/core/intake/private-password";
import { sentFilesFolder } from "@mediabus/core/intake/sent-files";
import { uploadMetadataLimits, writeUploadMetadata } from "@mediabus/core/intake/upload-metadata";
import * as z from "zod";
import { jsonOf } from "./body.ts";
import { newFileKey, newPasswordKey } from "./inbox-keys.ts";
import { expiresInSeconds } from "./link-route.ts";
import { MessageFields } from "./messages/fields.ts";
import { absolute, json, type Route } from "./route.ts";

const UploadOrder = z.strictObject({
  filename: z.string().optional(),
  bytes: z.int().min(0).describe("The file's exact size."),
  expiresInSeconds,
  message: MessageFields.optional().describe("With it, the upload is a whole message, as from a browser with no key."),
});

export const uploadRoute: Route = {
  name: "createUpload",
  method: "POST",
  path: "/v1/uploads",
  scope: "send",
  summary: "Get a link to upload a file that is too large for a request",
  takes: json(UploadOrder),
  gives: { 200: json(PresignedUpload) },
  async handle(exchange) {
    const { http, tenant, backend } = exchange;
    const { inbox, links, limits, now } = backend;
    const { filename, bytes, message, expiresInSeconds: seconds } = await jsonOf(http.req.raw, UploadOrder);
    if (bytes > limits.maxUploadBytes) {
      throw new Failure("tooLarge", `A file may have at most ${limits.maxUploadBytes} bytes. Send a smaller one.`);
    }
    const fields = await withPrivatePassword(manifestOf({ ...message, tenant }), async (password) => {
      const key = newPasswordKey();
      await backend.store(key, [Buffer.from(password)], { tenant });
      return key;
    });
    const metadata = message ? writeUploadMetadata(fields, asFilename(filename)) : {};
    if (!metadata) throw new Failure("badRequest", `${uploadMetadataLimits} Shorten it, or send a manifest.`);
    const key = newFileKey(message ? "uploads/http/" : sentFilesFolder("uploads", tenant), filename);
    const expiresAt = new Date(now() + seconds * 1000).toISOString();
    const { url, headers } = await links.upload(key, { tenant, bytes, seconds, metadata });
    const link = { url: absolute(exchange, url), method: "PUT", headers, expiresAt } as const;
    return http.json({ uri: inbox.uriOf(key), key, ...link } satisfies PresignedUpload);
  },
};
