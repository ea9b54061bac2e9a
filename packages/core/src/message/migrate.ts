import { update } from "../storage/table.ts";
import { storedSessionKey, wholeSessionKey } from "./find.ts";
import { listedFields } from "./lifecycle.ts";
import type { MessageServices } from "./services.ts";

/**
 * The first release gave a rejected message's row no session key, and cut a long one short. This mends a row of its
 * making, and moves it off the unsharded `recent` key, which is how the sweeper knows what is left to do.
 */
export async function migrateMessage(
  messageId: string,
  services: Pick<MessageServices, "messages" | "results">,
): Promise<void> {
  await update(services.messages, messageId, await services.messages.get(messageId), async (row) => {
    if (row?.recent !== "recent") return undefined;
    const isInDoubt = row.sessionKey ? storedSessionKey(row.sessionKey) !== row.sessionKey : row.state === "rejected";
    const whole = isInDoubt ? await wholeSessionKey(row, services) : undefined;
    return { ...row, ...listedFields(row), sessionKey: whole ? storedSessionKey(whole) : row.sessionKey };
  });
}
