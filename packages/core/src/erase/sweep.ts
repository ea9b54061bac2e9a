import { sweepMessage } from "../job/sweep.ts";
import type { OutboxServices } from "../message/outbox.ts";
import type { MessageServices } from "../message/services.ts";
import { type EraseMessageServices, eraseMessage, stopMessage } from "./erase-message.ts";
import { takingBackIfErased } from "./take-back.ts";

/** The sweeper finishes an erasure that broke off, and later removes what a worker wrote just before it died. */
export function sweepOrErase(
  messageId: string,
  services: MessageServices & OutboxServices & EraseMessageServices,
): Promise<void> {
  return takingBackIfErased(services, services.eraser, (watched) =>
    sweepMessage(messageId, watched, async (row) => {
      await eraseMessage(await stopMessage(row, services), services);
    }),
  );
}
