import type { Source } from "./attachment.ts";
import type { Coordinates } from "./aws/coordinates.ts";
import type { MessageFields, PresignedUpload, PresignOptions, SentMessage } from "./message.ts";
import type { SubscribeOptions, Subscription } from "./subscription.ts";

export interface CallOptions {
  /** Calls that share one are the same request. The default is a new one, which the client's own retries share. */
  requestId?: string;
  /** Stops the waiting, and not the work. */
  signal?: AbortSignal;
}

export interface OperationCall extends CallOptions {
  operation: string;
  arguments?: object;
  context?: object;
}

/** A way to reach mediabus: AWS's own APIs, or a URL. It is given only what the client has checked. */
export interface Transport {
  coordinates?: Coordinates;
  /** What points the command at the same place, such as `--stage production`. */
  flag: string;
  /** What the ids of messages are made of. Where a key decides the tenant, it is here. */
  inbox: { bucket: string; tenant?: string };
  calls: {
    /** Gives the answer unchecked, and throws a refusal. */
    run(call: OperationCall & { requestId: string }): Promise<unknown>;
    /** Reads a message or a task. It may wait so long for that to end, and may give nothing when it is busy. */
    poll(call: OperationCall, seconds: number): Promise<unknown>;
  };
  files: {
    send(sources: Source[], fields: MessageFields): Promise<SentMessage>;
    /** Gives what a manifest or a music request names the file by. */
    store(file: Exclude<Source, URL>): Promise<string>;
    /** Should the connection break while `take` reads, it may be called again. */
    open<Value>(uri: string, take: (file: Response) => Promise<Value>): Promise<Value>;
    presignUpload(upload: PresignOptions): Promise<PresignedUpload>;
    presignDownload(uri: string, expiresInSeconds: number): Promise<string>;
  };
  events: {
    subscribe(options: SubscribeOptions): Subscription;
  };
}
