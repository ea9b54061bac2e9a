// A chat bot's side of the bus: it answers a voice note with its words, and posts a track when one is ready.
// Give it both of the stack's policies: subscriberPolicy for its rule, and uploaderPolicy for `reportDelivery`.
import { type Context, type Mediabus, parseEvent } from "mediabus";

/** Your chat platform. `to` is the context that came with the upload or the music request. */
export interface Chat {
  postText(to: Context, text: string): Promise<void>;
  postFile(to: Context, filename: string, content: Uint8Array): Promise<void>;
}

/** The ids of the posts that are made. A `Set` serves one process; several need a table that they share. */
export interface Posted {
  has(id: string): boolean | Promise<boolean>;
  add(id: string): unknown;
}

/** Gives a function that takes an EventBridge event: a Lambda handler, or a step in a loop over a queue. */
export function subscriber(mediabus: Mediabus, chat: Chat, posted: Posted): (event: unknown) => Promise<void> {
  // An event can arrive again, with the same id: as a repeat, or because a later step here failed.
  async function once(id: string, post: () => Promise<void>): Promise<void> {
    if (await posted.has(id)) return;
    await post();
    // Marked last, so that a post which fails is tried again and not lost.
    await posted.add(id);
  }

  return async (busEvent) => {
    const { type, detail } = parseEvent(busEvent);
    if (type === "Media Understood") {
      const { eventId, context, transcript, attachments, statusLine } = await mediabus.wholeDetail(detail);
      if (!transcript && !attachments.some(({ kind }) => kind === "audio")) return;
      await once(eventId, () => chat.postText(context, transcript ? `You said: ${transcript}` : statusLine));
    }
    if (type === "Music Task Succeeded") {
      const { eventId, taskId, context, tracks } = detail;
      for (const { filename, uri } of tracks) {
        await once(`${eventId}/${filename}`, async () => chat.postFile(context, filename, await mediabus.read(uri)));
      }
      await mediabus.tasks.reportDelivery(taskId, "delivered");
    }
    if (type === "Music Task Failed") {
      const { eventId, context, error } = detail;
      await once(eventId, () => chat.postText(context, `I could not make that track (${error.reason}).`));
    }
  };
}
