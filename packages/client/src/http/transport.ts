import { randomUUID } from "node:crypto";
import { Failure, orFailure } from "@mediabus/core/failure";
import { DownloadLink, MessageAccepted, PresignedUpload, ServiceFacts } from "@mediabus/core/http/shapes";
import { type Manifest, manifestOf, writeManifest } from "@mediabus/core/intake/manifest";
import { httpRequestOf } from "@mediabus/core/operations/http-request";
import { strictJson } from "@mediabus/core/text";
import * as z from "zod";
import { MediabusError } from "../error.ts";
import { refuseUnknown } from "../option-names.ts";
import { subscribeTo } from "../subscribe.ts";
import type { OperationCall, Transport } from "../transport.ts";
import { type Ask, askerOf, streamOpener } from "./api.ts";
import type { OpenStream } from "./event-stream.ts";
import { exchange } from "./exchange.ts";
import { serverQueue } from "./server-queue.ts";
import { type Server, upload } from "./upload.ts";

export interface UrlOptions {
  /** What `mediabus serve` prints, or a stack's `httpUrl`. */
  url: string;
  /** From `mediabus keys create`. The default is the variable MEDIABUS_API_KEY. */
  key?: string;
}

/** Asks the server who we are, so that a wrong URL or key shows at once. `signal` ends all that the transport does. */
export async function httpTransport(options: UrlOptions, signal?: AbortSignal): Promise<Transport> {
  refuseUnknown("connect() with a url", options, { url: 1, key: 1 });
  const base = baseOf(options.url);
  const ask = askerOf(base, keyOf(options), signal);
  const facts = await ask({ path: "/v1/service" }, ServiceFacts);
  const { inboxBucket: bucket, tenant, maxUploadBytes, hasEventStream } = facts;
  return {
    flag: `--url ${base}`,
    inbox: { bucket, tenant },
    calls: {
      run: async (call) => ask(await requestOf(call), z.unknown()),
      async poll(call, seconds) {
        const request = await requestOf(call);
        return ask({ ...request, path: `${request.path}?wait=${seconds}` }, z.unknown());
      },
    },
    files: filesOver({ ask, signal, maxUploadBytes }),
    events: {
      subscribe(settings) {
        if (!hasEventStream) throw needsAws("subscribe()", "A stack's URL has no event stream, but it has webhooks.");
        return subscribeTo(({ name }) => serverQueue(ask, name), settings, signal);
      },
    },
  };
}

export function streamAt(options: UrlOptions): OpenStream {
  return streamOpener(baseOf(options.url), keyOf(options));
}

function baseOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.href !== parsed.origin + parsed.pathname) {
    throw new MediabusError("badRequest", "The URL must be such as http://127.0.0.1:8780, with no password or query.");
  }
  // The address that OpenAI's clients are given ends in /v1.
  return parsed.href.replace(/(\/v1)?\/*$/, "");
}

function keyOf({ key = process.env.MEDIABUS_API_KEY }: UrlOptions): string | undefined {
  // fetch would refuse anything else, in an error that quotes it.
  if (/^\s*[!-~]*\s*$/.test(key ?? "")) return key?.trim();
  throw new MediabusError("auth", "The key has a space, or a character that no key has. Copy it again.");
}

async function requestOf({ signal, ...call }: OperationCall): Promise<Parameters<Ask>[0]> {
  // As JSON, so that the call is read just as the `api` function would read it.
  const request = await orFailure(Promise.resolve(JSON.parse(strictJson(call))).then(httpRequestOf));
  if (request instanceof Failure) throw new MediabusError(request.reason, request.message);
  if (!request) throw needsAws(call.operation, "Keys of `serve` are made with `mediabus keys --data FOLDER`.");
  return { ...request, signal };
}

function needsAws(what: string, advice: string): MediabusError {
  return new MediabusError("unsupported", `${what} needs AWS: connect to a stage. ${advice}`);
}

function filesOver(server: Server): Transport["files"] {
  const { ask, signal } = server;
  const linkTo = async (uri: string, expiresInSeconds?: number): Promise<string> =>
    (await ask({ path: "/v1/links", body: strictJson({ uri, expiresInSeconds }) }, DownloadLink)).url;
  return {
    store: (file) => upload(server, file),
    async send(sources, fields) {
      const entries: Manifest["attachments"] = [];
      for (const source of sources) {
        if (source instanceof URL) entries.push({ url: source.href });
        else entries.push({ path: await upload(server, source), filename: source.filename });
      }
      // With a key of our own, a request whose answer is lost can be made again.
      const body = writeManifest(
        manifestOf({ ...fields, idempotencyKey: fields.idempotencyKey ?? randomUUID() }, entries),
      );
      const { messageId, input } = await ask({ path: "/v1/messages", body }, MessageAccepted);
      return { messageId, key: input.key, versionId: input.versionId };
    },
    open: async (uri, read) => exchange({ url: await linkTo(uri), request: () => ({}), read, signal }),
    presignDownload: linkTo,
    async presignUpload({ filename, bytes, expiresInSeconds, tenant: _, ...message }) {
      const body = strictJson({ filename, bytes, expiresInSeconds, message });
      const { url, method, headers, key } = await ask({ path: "/v1/uploads", body }, PresignedUpload);
      return { url, method, headers, key };
    },
  };
}
