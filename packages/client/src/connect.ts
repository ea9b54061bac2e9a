import { S3Client } from "@aws-sdk/client-s3";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import type { Erased } from "@mediabus/core/api/erase-operation";
import { type UsageArguments, UsageReport } from "@mediabus/core/api/usage-operation";
import { MediaUnderstood } from "@mediabus/core/events/message-events";
import { MusicCallContext } from "@mediabus/core/music/arguments";
import * as z from "zod";
import { type ApiCall, apiCaller } from "./api.ts";
import { checked } from "./checked.ts";
import { type ConnectOptions, type Coordinates, findCoordinates, sdkSettings } from "./coordinates.ts";
import { type EraseOptions, type EraseTarget, erase } from "./erase.ts";
import { featureChecker, guardTenant } from "./features.ts";
import { idOfUpload, presignUpload, sendMessage, storeAttachment } from "./inbox.ts";
import { type KeyCalls, keyCalls } from "./key-calls.ts";
import type {
  Attachment,
  Message,
  MessageFields,
  PresignedUpload,
  PresignOptions,
  SentMessage,
  UploadIdentity,
} from "./message.ts";
import { type Messages, messageCalls } from "./message-calls.ts";
import { type Music, musicCalls, type Tasks, taskCalls } from "./music-calls.ts";
import { apiCallNames, fieldNames, messageNames, presignNames, subscribeNames, waitNames } from "./option-names.ts";
import type { MediabusEvent } from "./parse-event.ts";
import { urlNamer } from "./private-urls.ts";
import { presignDownload, readJson, readObject } from "./results.ts";
import { type SubscribeOptions, type Subscription, subscribe } from "./subscription.ts";
import { asTheStackReads, warnOfSlips, warnOfUnknown } from "./unknown-options.ts";
import { type WaitOptions, waitForResult } from "./wait.ts";
import { waitingOutWaking } from "./waking.ts";

interface DownloadOptions {
  /** The default is 900. A URL also ends with the credentials that signed it. */
  expiresInSeconds?: number;
}

export interface Mediabus extends KeyCalls {
  readonly coordinates: Coordinates;
  /** Sends one file as a message. */
  upload(attachment: Attachment, fields?: MessageFields): Promise<SentMessage>;
  /** Sends a message with any number of attachments. */
  send(message: Message): Promise<SentMessage>;
  /** The whole `Media Understood` detail. A skipped attachment is a result too; a rejected input is an error. */
  waitForResult(messageId: string, options?: WaitOptions): Promise<MediaUnderstood>;
  /** Lets a browser send one file as a message, straight to the inbox. */
  presignUpload(options?: PresignOptions): Promise<PresignedUpload>;
  /** The id of a message that was uploaded some other way. Give it the upload's `tenant` and `idempotencyKey`, if any. */
  messageIdOf(upload: UploadIdentity): string;
  /** Stores a file and starts nothing. What it gives can be named as the `image` of a music request. */
  storeAttachment(attachment: Attachment): Promise<string>;
  /** The bytes at a result's `s3://` URI, such as a track or subtitles. */
  read(uri: string): Promise<Uint8Array>;
  /** A short-lived URL for such a URI, for a browser or a chat platform to fetch. */
  presignDownload(uri: string, options?: DownloadOptions): Promise<string>;
  /** The stack's events, from a durable queue of this name, for a `for await` loop. */
  subscribe<Type extends MediabusEvent["type"] = MediabusEvent["type"]>(
    options: SubscribeOptions<Type>,
  ): Subscription<Extract<MediabusEvent, { type: Type }>>;
  /** An event's detail with nothing cut, which is that same detail unless it is `truncated`. */
  wholeDetail(detail: MediaUnderstood): Promise<MediaUnderstood>;
  /** A tenant's messages and costs, by UTC day and by model. */
  usage(query?: UsageArguments): Promise<UsageReport>;
  /** Removes all that the stack holds of a message, a session or a tenant, and resolves when it is gone. */
  erase(target: EraseTarget, options?: EraseOptions): Promise<Erased>;
  /** Any operation of the `api` function, such as an agent's `music_generate` call just as the agent made it. */
  call(request: ApiCall): Promise<ApiAnswer>;
  readonly messages: Messages;
  readonly music: Music;
  readonly tasks: Tasks;
}

/** Finds a stack by its link, stage or coordinates. Keep the result: it reuses connections, and needs no closing. */
export async function connect(options: ConnectOptions = {}): Promise<Mediabus> {
  const { stage: linkedStage, ...coordinates } = await findCoordinates(options);
  const settings = sdkSettings({ ...options, region: coordinates.region ?? options.region });
  const s3 = new S3Client(settings);
  // By default the SDK would sign the checksum of an empty body into the URL.
  const signer = new S3Client({
    ...settings,
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
  });
  const callOnce = apiCaller(settings, coordinates.apiFunction);
  const callApi = waitingOutWaking(callOnce);
  const hasFeature = featureChecker(callApi);
  const call = guardTenant(callApi, hasFeature);
  const bucket = coordinates.inboxBucket;
  const inbox = { s3, bucket, hasFeature, nameUrl: urlNamer(s3, bucket, hasFeature) };
  const stage = "stage" in options ? options.stage : linkedStage;

  return {
    coordinates,
    upload(attachment, fields) {
      warnOfUnknown("upload()", fields, fieldNames);
      return sendMessage(inbox, { ...fields, attachments: [attachment] });
    },
    send(message) {
      warnOfUnknown("send()", message, messageNames);
      return sendMessage(inbox, message);
    },
    waitForResult(messageId, wait) {
      warnOfUnknown("waitForResult()", wait, waitNames);
      // It polls anyway, and has a deadline of its own.
      const messages = messageCalls(callOnce);
      return waitForResult({ messages, readJson: (uri) => readJson(s3, uri), stage }, messageId, wait);
    },
    presignUpload(upload = {}) {
      warnOfUnknown("presignUpload()", upload, presignNames);
      return presignUpload({ ...inbox, s3: signer }, upload);
    },
    messageIdOf(upload) {
      warnOfSlips("messageIdOf()", upload, { key: 1, versionId: 1, tenant: 1, idempotencyKey: 1 });
      return idOfUpload(bucket, upload);
    },
    storeAttachment: (attachment) => storeAttachment(inbox, attachment),
    read: (uri) => readObject(s3, uri),
    presignDownload(uri, download) {
      warnOfUnknown("presignDownload()", download, { expiresInSeconds: 1 });
      return presignDownload({ s3: signer, bucket: coordinates.resultsBucket }, uri, download);
    },
    subscribe(subscription) {
      warnOfUnknown("subscribe()", subscription, subscribeNames);
      return subscribe(settings, coordinates.busName, subscription);
    },
    wholeDetail: async (detail) =>
      detail.truncated ? checked(MediaUnderstood, await readJson(s3, detail.resultUri), "The result") : detail,
    usage: async (query) => (await call(UsageReport, { operation: "usage", arguments: query })).details,
    erase(target, erasing) {
      warnOfUnknown("erase()", erasing, { onProgress: 1, signal: 1 });
      return erase(call, target, erasing);
    },
    call(request) {
      warnOfUnknown("call()", request, apiCallNames);
      // The stack may be newer than this package, and know more names.
      warnOfSlips("call()'s context", asTheStackReads(request.context), MusicCallContext.shape);
      return call(z.unknown(), request);
    },
    messages: messageCalls(call),
    ...keyCalls(call),
    music: musicCalls(call),
    tasks: taskCalls(call),
  };
}
