import type { AttachmentResult } from "@mediabus/core/events/message-events";
import { MessageAccepted, MessageDetail } from "@mediabus/core/http/shapes";
import type { Host, MediaAnswer, MediaKind, MediaRequest } from "./host.ts";
import { failure, longPoll, Server } from "./server.ts";
import { textOf } from "./text.ts";
import { wishesOf } from "./wishes.ts";

/** Sends one attachment as a message, and waits for its text. A throw lets OpenClaw go on to its next entry. */
export async function understand(kind: MediaKind, request: MediaRequest, host: Host): Promise<MediaAnswer> {
  const timeout = AbortSignal.timeout(request.timeoutMs);
  const server = new Server(host.pluginConfig, request.signal ? AbortSignal.any([timeout, request.signal]) : timeout);
  const { options, keptChars } = wishesOf(kind, request, host.config);
  try {
    // An upload takes a file of any size. OpenClaw goes by a file's declared type, so its "audio" may be a video.
    const manifest = { MediaPaths: [await server.upload(request)], Options: options };
    const speechOnly = kind === "audio" && { SpeechOnly: {} };
    const { messageId } = await server.post("/v1/messages", { ...manifest, ...speechOnly }, MessageAccepted);
    const attachment = await readingOf(messageId, server);
    return { text: textOf(kind, attachment, keptChars), model: attachment.model };
  } catch (error) {
    if (!timeout.aborted) throw error;
    const advice = `Raise OpenClaw's tools.media.${kind}.timeoutSeconds.`;
    throw failure("timeout", `mediabus had no result after ${request.timeoutMs / 1000} s. ${advice}`);
  }
}

async function readingOf(messageId: string, server: Server): Promise<AttachmentResult> {
  for (;;) {
    const { result } = await server.get(`/v1/messages/${messageId}?${longPoll}`, MessageDetail);
    if (result && "reason" in result) throw failure(result.reason, result.message);
    if (result?.attachments[0]) return result.attachments[0];
  }
}
