import type { MessageAccepted, PresignedUpload, ServiceFacts } from "@mediabus/core/http/shapes";
import type { MessageOptions } from "@mediabus/core/message/options";
import { size } from "../format.ts";
import { currentKey } from "./key.ts";
import { forgetRefusedKey, headersOf, refusalOf, requestJson, unreachable } from "./request.ts";

export interface UnsentMessage {
  files: File[];
  caption?: string;
  sessionKey?: string;
  options: MessageOptions;
}

interface Sending {
  service: ServiceFacts;
  idempotencyKey: string;
  signal: AbortSignal;
  /** From 0 to 1. */
  onProgress(share: number): void;
}

/** More than a form adds around one file or field. */
const partOverheadBytes = 1024;

/** Gives the message's id. What fits one request goes as a form, and anything larger by an upload for each file. */
export async function sendMessage(message: UnsentMessage, sending: Sending): Promise<string> {
  const { maxRequestBytes, maxUploadBytes } = sending.service;
  const huge = message.files.find((file) => file.size > maxUploadBytes);
  if (huge) throw new Error(`${huge.name} has ${size(huge.size)}. This server takes at most ${size(maxUploadBytes)}.`);

  const { files, caption = "", sessionKey = "", options } = message;
  const form = new FormData();
  const fields = { caption, sessionKey, options: JSON.stringify(options) };
  for (const [name, text] of Object.entries(fields)) form.append(name, text);
  for (const file of files) form.append("file", file);
  const formBytes = new Blob([...Object.values(fields), ...files]).size + (files.length + 3) * partOverheadBytes;
  const { messageId } = await (formBytes <= maxRequestBytes ? sendForm(form, sending) : sendUploads(message, sending));
  return messageId;
}

async function sendForm(form: FormData, sending: Sending): Promise<MessageAccepted> {
  const target = { method: "POST", url: "v1/messages", headers: headersOf(sending) };
  const sentKey = currentKey();
  try {
    return JSON.parse(await upload(target, form, sending));
  } catch (error) {
    forgetRefusedKey(error, sentKey);
    throw error;
  }
}

async function sendUploads(
  { files, caption, sessionKey, options }: UnsentMessage,
  sending: Sending,
): Promise<MessageAccepted> {
  const { signal, idempotencyKey } = sending;
  const empty = files.find((file) => file.size === 0);
  if (empty) throw new Error(`${empty.name} is empty. Remove it, and send the others.`);
  const totalBytes = new Blob(files).size;
  const uris: string[] = [];
  let sentBytes = 0;
  for (const file of files) {
    const order = { filename: file.name, bytes: file.size };
    const target = await requestJson<PresignedUpload>("v1/uploads", { method: "POST", json: order, signal });
    const onProgress = (share: number): void => sending.onProgress((sentBytes + share * file.size) / totalBytes);
    await upload(target, file, { signal, onProgress });
    uris.push(target.uri);
    sentBytes += file.size;
  }
  const manifest = { Body: caption || undefined, SessionKey: sessionKey || undefined, Options: options };
  return requestJson("v1/messages", {
    method: "POST",
    json: { ...manifest, MediaPaths: uris },
    idempotencyKey,
    signal,
  });
}

/** By XMLHttpRequest, since `fetch` tells nothing of an upload's progress. */
function upload(
  { method, url, headers }: { method: string; url: string; headers: Record<string, string> },
  body: FormData | File,
  { signal, onProgress }: Pick<Sending, "signal" | "onProgress">,
): Promise<string> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(method, url);
    for (const [name, value] of Object.entries(headers)) {
      // The browser sets the length, and complains if we do.
      if (name.toLowerCase() !== "content-length") request.setRequestHeader(name, value);
    }
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.onload = () => {
      if (request.status < 300) resolve(request.responseText);
      else reject(refusalOf(request.status, request.responseText));
    };
    request.onerror = () => reject(unreachable());
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}
