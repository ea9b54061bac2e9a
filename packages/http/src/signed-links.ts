import { serveStatic } from "@hono/node-server/serve-static";
import { keyIn } from "@mediabus/core/erase/inbox-files";
import { Failure } from "@mediabus/core/failure";
import { type Backend, type Links, linkSeconds } from "@mediabus/core/http/backend";
import type { Machine, UploadLinks } from "@mediabus/core/http/machine";
import { messageIdOf, stableId } from "@mediabus/core/ids";
import { findKeyed, type KeyServices } from "@mediabus/core/intake/identity";
import { expectMessage } from "@mediabus/core/intake/start";
import { metadataHeaders, metadataPrefix, parseUploadMetadata } from "@mediabus/core/intake/upload-metadata";
import { downloadAs } from "@mediabus/core/parsing/header-text";
import { Hono } from "hono";
import { sign, verify } from "hono/jwt";
import * as z from "zod";
import { bodyOf } from "./body.ts";
import { StatusError } from "./errors.ts";

const Download = z.object({ uri: z.string(), filename: z.string(), contentType: z.string() });
const Upload = z.object({ key: z.string(), tenant: z.string(), bytes: z.number(), metadataId: z.string() });

interface Files extends Pick<Backend, "store" | "results">, KeyServices {
  machine: Machine;
  uploadLinks: UploadLinks;
  pathOf(uri: string): string | undefined;
}

/** What presigned URLs are to a bucket, for files on this server's disk. A link allows one thing, and needs no key. */
export function signedLinks(secret: string, files: Files): { links: Links; routes: Hono } {
  const { pathOf, store, inbox, results, machine, uploadLinks, now } = files;
  const linkTo = async (grant: z.infer<typeof Download | typeof Upload>, seconds = linkSeconds): Promise<string> =>
    `/files/${await sign({ ...grant, exp: Math.ceil(now() / 1000) + seconds }, secret)}`;

  async function grantOf<Grant>(token: string, schema: z.ZodType<Grant>): Promise<Grant> {
    const { data } = schema.safeParse(await verify(token, secret, "HS256").catch(() => undefined));
    if (!data)
      throw new StatusError(403, "auth", "This link has expired, or is not for this request. Ask for a new one.");
    return data;
  }

  const routes = new Hono();
  routes.get("/files/:token", async (http) => {
    const { uri, filename, contentType } = await grantOf(http.req.param("token"), Download);
    const path = pathOf(uri);
    // Results and subtitles are kept as text, with no file.
    const text = path ? undefined : await results.getText(keyIn(results, uri));
    const response = path ? await serveStatic({ path })(http, async () => {}) : text !== undefined && http.body(text);
    if (!response) throw new Failure("notFound", "This file has been erased, or has expired.");
    response.headers.set("content-type", contentType);
    // A user's file must never run as a page of ours.
    response.headers.set("content-security-policy", "sandbox");
    response.headers.set("content-disposition", downloadAs(filename));
    return response;
  });
  routes.put("/files/:token", async (http) => {
    const { key, tenant, bytes, metadataId } = await grantOf(http.req.param("token"), Upload);
    if (http.req.header("content-length") !== String(bytes)) {
      throw new Failure("badRequest", `This link is for a file of ${bytes} bytes, sent with its Content-Length.`);
    }
    const headers = [...http.req.raw.headers].filter(([name]) => name.startsWith(metadataPrefix));
    if (stableId(headers) !== metadataId)
      throw new StatusError(403, "auth", "Send the `headers` that came with this link.");
    const metadata = Object.fromEntries(headers.map(([name, value]) => [name.slice(metadataPrefix.length), value]));
    const used = new StatusError(412, "conflict", "This link has been used. Ask for a new one.");
    const withdrawn = new StatusError(403, "auth", "This link's tenant has been erased. Ask for a new one.");
    const state = uploadLinks.stateOf(tenant, key);
    if (state !== "open") throw state === "used" ? used : withdrawn;
    const fields = key.startsWith("uploads/") ? parseUploadMetadata(metadata) : undefined;
    using place = fields && machine.takePlace(tenant, fields.idempotencyKey !== undefined);
    if (fields && !(await findKeyed(fields, files))?.known) place?.confirm();

    async function* content(): AsyncGenerator<Uint8Array> {
      yield* bodyOf(http.req.raw, bytes, "");
      if (!uploadLinks.stateOf(tenant, key)) throw withdrawn;
    }
    const { versionId } = await store(key, content(), { tenant, metadata }).catch((error) => {
      throw error instanceof Failure && error.reason === "conflict" ? used : error;
    });
    uploadLinks.use(tenant, key);
    if (fields) {
      const messageId = (await findKeyed(fields, files))?.messageId ?? messageIdOf(inbox.bucket, key, versionId);
      await expectMessage(messageId, { uri: inbox.uriOf(key), key, versionId }, fields.context, files);
    }
    http.header("x-amz-version-id", versionId);
    return http.body(null);
  });

  const links: Links = {
    origins: [],
    download: ({ uri }, { filename, contentType }, seconds) => linkTo({ uri, filename, contentType }, seconds),
    async upload(key, grant) {
      const { tenant, bytes, seconds, metadata } = grant;
      uploadLinks.open(key, grant);
      const headers = metadataHeaders(metadata);
      const metadataId = stableId(Object.entries(headers));
      return { url: await linkTo({ key, tenant, bytes, metadataId }, seconds), headers };
    },
  };
  return { links, routes };
}
