import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import { Failure } from "@mediabus/core/failure";
import { maxManifestBytes } from "@mediabus/core/intake/manifest";
import { quoteName } from "@mediabus/core/parsing/nearest-name";
import { bodyOf } from "./body.ts";
import type { SentFile } from "./inbox-keys.ts";
import type { Exchange } from "./route.ts";
import type { Sending } from "./sending.ts";

const maxFields = 1000;

interface Form {
  /** A name that ends in `[]` has a list, without those brackets. A blank field is left out. */
  fields: Record<string, string | string[]>;
  files: SentFile[];
}

export function isForm({ http }: Exchange): boolean {
  return /^multipart\/form-data\s*;.*boundary=/i.test(http.req.header("content-type") ?? "");
}

/** Streams each `file` of a form to the inbox, so that its size costs no memory. */
export async function receiveForm(
  exchange: Exchange,
  sending: Sending,
  maxFiles: number,
  maxTextBytes = maxManifestBytes,
): Promise<Form> {
  if (!isForm(exchange)) throw badForm("Send a multipart form, as `curl -F file=@note.oga` does.");
  const { raw: request } = exchange.http.req;
  const form = new Busboy({
    headers: { "content-type": request.headers.get("content-type") ?? "" },
    limits: { files: maxFiles, fields: maxFields, fieldSize: maxTextBytes },
  });
  const texts: [string, string][] = [];
  let textLength = 0;
  const streams: Readable[] = [];
  const files: Promise<SentFile>[] = [];
  const stop = Promise.withResolvers<never>();
  const tooMuch = (message: string): void => stop.reject(new Failure("tooLarge", message));

  form.on("file", (name, content, filename) => {
    content.on("error", () => stop.reject(cutShort()));
    streams.push(content);
    if (name !== "file") return stop.reject(badForm(`${quoteName(name ?? "")} holds a file. Send files as "file".`));
    // Browsers and curl escape these three characters of a name, and no others.
    const sentName = filename?.replace(/%(22|0A|0D)/g, decodeURIComponent);
    // A store that gives up must not destroy the stream, or its reason would pass for a form that is cut short.
    files.push(sending.storeFile(sentName, content.iterator({ destroyOnReturn: false })));
    files.at(-1)?.catch(stop.reject);
  });
  form.on("field", (name = "", text, _isNameCut, isCut) => {
    textLength += text.length;
    if (isCut || textLength > maxTextBytes) {
      tooMuch(
        `With ${quoteName(name)}, the form's text is over ${maxTextBytes / 1024} KB. Send a long text as a file.`,
      );
    }
    if (text.trim()) texts.push([name, text]);
  });
  form.on("filesLimit", () => tooMuch(`There are too many files. Send at most ${maxFiles} in one request.`));
  form.on("fieldsLimit", () => tooMuch(`The form has over ${maxFields} fields.`));

  const body = bodyOf(
    request,
    exchange.backend.limits.maxRequestBytes,
    "Send a large file by POST /v1/uploads, if it is within the limits that GET /v1/service gives.",
  );
  const reading = pipeline(body, form).catch((error) => Promise.reject(error instanceof Failure ? error : cutShort()));
  try {
    await Promise.race([stop.promise, reading]);
    return { fields: fieldsOf(texts), files: await Promise.all(files) };
  } finally {
    for (const stream of [form, ...streams]) stream.destroy();
    await Promise.allSettled(files);
  }
}

function fieldsOf(texts: [string, string][]): Form["fields"] {
  const fields = [...Map.groupBy(texts, ([name]) => name)].map(([name, entries]) => {
    const values = entries.map(([, text]) => text);
    if (name === "file") throw badForm('"file" holds text, not a file. With curl, write -F file=@note.oga.');
    return name.endsWith("[]") ? [name.slice(0, -2), values] : [name, values.length > 1 ? values : values[0]];
  });
  return Object.fromEntries(fields);
}

const badForm = (message: string): Failure => new Failure("badRequest", message);
const cutShort = (): Failure => badForm("The form is cut short or malformed. Send it again.");
