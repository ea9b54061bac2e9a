// A chat bot's side of the bus: it answers a voice note with its words, and posts a track when one is ready.
import { type Context, type Mediabus, type MediabusEvent, parseEvent } from "mediabus";

/** Your chat platform. `to` is the context that came with the upload or the music request. */
export interface Chat {
  postText(to: Context, text: string): Promise<void>;
  postFile(to: Context, filename: string, content: Uint8Array): Promise<void>;
}

/** The ids of the events that are dealt with. A `Set` serves one process; several need a table that they share. */
export interface Handled {
  has(eventId: string): boolean | Promise<boolean>;
  add(eventId: string): unknown;
}

/** Gives a function that takes an EventBridge event: a Lambda handler, or a step in a loop over a queue. */
export function subscriber(mediabus: Mediabus, chat: Chat, handled: Handled): (event: unknown) => Promise<void> {
  return async (busEvent) => {
    const event = parseEvent(busEvent);
    // An event can arrive more than once, always with the same id.
    if (await handled.has(event.detail.eventId)) return;
    await respond(event, mediabus, chat);
    // Marked last, so that a post which fails is tried again and not lost.
    await handled.add(event.detail.eventId);
  };
}

async function respond({ type, detail }: MediabusEvent, mediabus: Mediabus, chat: Chat): Promise<void> {
  if (type === "Media Understood") {
    const { context, transcript, attachments, statusLine } = await mediabus.wholeDetail(detail);
    if (transcript) await chat.postText(context, `You said: ${transcript}`);
    else if (attachments.some(({ capability }) => capability === "audio")) await chat.postText(context, statusLine);
  }
  if (type === "Music Task Succeeded") {
    for (const { filename, uri } of detail.tracks) {
      await chat.postFile(detail.context, filename, await mediabus.read(uri));
    }
    await mediabus.tasks.reportDelivery(detail.taskId, "delivered");
  }
  if (type === "Music Task Failed") {
    await chat.postText(detail.context, `I could not make that track (${detail.error.reason}).`);
  }
}
