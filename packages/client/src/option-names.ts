import type { ApiCall, CallOptions } from "./api.ts";
import type { Message, MessageFields, PresignOptions } from "./message.ts";
import type { SubscribeOptions } from "./subscription.ts";
import type { WaitOptions } from "./wait.ts";

/** Every option of a type, as a value. The compiler keeps it complete. */
type Names<Options> = Record<keyof Options, unknown>;

const senderNames = { tenant: 1, idempotencyKey: 1, options: 1 };
const contextNames = { caption: 1, sessionKey: 1, channel: 1, chatType: 1, metadata: 1, ...senderNames };
export const fieldNames: Names<MessageFields> = { ...contextNames, activeModel: 1 };
export const messageNames: Names<Message> = { attachments: 1, ...fieldNames };
export const presignNames: Names<PresignOptions> = { ...contextNames, filename: 1, bytes: 1, expiresInSeconds: 1 };
export const waitNames: Names<WaitOptions> = { onProgress: 1, timeoutSeconds: 1, signal: 1 };
export const subscribeNames: Names<SubscribeOptions> = { name: 1, types: 1, signal: 1, leaseSeconds: 1, handled: 1 };
export const callOptionNames: Names<CallOptions> = { requestId: 1, signal: 1 };
export const apiCallNames: Names<ApiCall> = { operation: 1, arguments: 1, context: 1, ...callOptionNames };
