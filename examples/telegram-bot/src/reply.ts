// Answers each file with its text, and with the reason for whatever is missing. An event that repeats is answered again:
// ../../subscriber.ts shows how to post only once.
import { connect, parseEvent } from "mediabus";
import { say } from "./telegram.js";

const mediabus = await connect();

export async function handler(event: unknown): Promise<void> {
  const { type, detail } = parseEvent(event);
  if (type !== "Media Understood" || detail.context.channel !== "telegram") return;
  const { attachments, context, statusLine } = await mediabus.wholeDetail(detail);
  const paragraphs = attachments.flatMap(({ text, transcript, message, warnings = [] }) => [
    ...new Set([text, transcript, message, ...warnings]),
  ]);
  await say(String(context.metadata.chat), paragraphs.filter(Boolean).join("\n\n") || statusLine);
}
