// All that `import "mediabus"` gives. Whatever is named here must keep working.
export type { AccessKey, NewAccessKey } from "@mediabus/core/api/access-keys";
export type { ApiAnswer } from "@mediabus/core/api/envelope";
export type { Erased } from "@mediabus/core/api/erase-operation";
export type { MessageList, MessagePlan, MessageSummary } from "@mediabus/core/api/message-operations";
export type { UsageReport } from "@mediabus/core/api/usage-operation";
export type { NewWebhook, Webhook } from "@mediabus/core/api/webhooks";
export type { Attempt } from "@mediabus/core/attempt";
export type { Context } from "@mediabus/core/events/envelope";
export type {
  AttachmentResult,
  InputRejected,
  MediaUnderstood,
  TranscriptEchoRequested,
} from "@mediabus/core/events/message-events";
export type {
  MusicDeliveryRequested,
  MusicTaskCancelled,
  MusicTaskFailed,
  MusicTaskSucceeded,
} from "@mediabus/core/events/music-events";
export type { MusicTask, Track } from "@mediabus/core/events/music-task";
export type { MessageOptions } from "@mediabus/core/message/options";
export { type ConnectOptions, connect } from "./connect.ts";
export type { EraseTarget } from "./erase.ts";
export { MediabusError } from "./error.ts";
export type { Mediabus } from "./mediabus.ts";
export type { Attachment, Message, PresignedUpload, SentMessage } from "./message.ts";
export type { MusicContext, MusicRequest } from "./music-calls.ts";
export { type MediabusEvent, parseEvent } from "./parse-event.ts";
export type { HandledEvents, SubscribeOptions, Subscription } from "./subscription.ts";
