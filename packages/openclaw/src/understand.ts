import { MediabusError } from "@mediabus/client/error";
import { connectUntil, fileOf } from "./connection.ts";
import type { Host, MediaAnswer, MediaKind, MediaRequest } from "./host.ts";
import { textOf } from "./text.ts";
import { wishesOf } from "./wishes.ts";

/** Sends one attachment as a message, and waits for its text. A throw lets OpenClaw go on to its next entry. */
export async function understand(kind: MediaKind, request: MediaRequest, host: Host): Promise<MediaAnswer> {
  const timeout = AbortSignal.timeout(request.timeoutMs);
  const signal = request.signal ? AbortSignal.any([timeout, request.signal]) : timeout;
  const { options, keptChars } = wishesOf(kind, request, host.config);
  try {
    const mediabus = await connectUntil(signal, host.pluginConfig);
    // OpenClaw goes by a file's declared type, so its "audio" may be a video.
    const { messageId } = await mediabus.upload(fileOf(request), { options, speechOnly: kind === "audio" });
    const [attachment] = (await mediabus.waitForResult(messageId, { timeoutSeconds: Infinity })).attachments;
    if (!attachment) throw new MediabusError("badResponse", `Message ${messageId} has no attachment.`);
    return { text: textOf(kind, attachment, keptChars), model: attachment.model };
  } catch (error) {
    if (!timeout.aborted) throw error;
    const advice = `Raise OpenClaw's tools.media.${kind}.timeoutSeconds.`;
    throw new MediabusError("timeout", `mediabus had no result after ${request.timeoutMs / 1000} s. ${advice}`);
  }
}
