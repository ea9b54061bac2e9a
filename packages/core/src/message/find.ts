import * as z from "zod";
import type { MessageOutcome } from "../api/message-operations.ts";
import { Outcome } from "../attempt.ts";
import { stableId } from "../ids.ts";
import { findRows, type Page, type Paging, type Partitions, type ReadIndex } from "../storage/listing.ts";
import { unstashIfKept } from "../storage/results.ts";
import { shardsOf } from "../storage/shards.ts";
import { tenantKeyOf } from "../tenant.ts";
import type { MessageRow } from "./message-row.ts";
import { messageOutcome } from "./outcome.ts";
import type { MessageServices } from "./services.ts";

export interface FindServices extends Pick<MessageServices, "messages" | "results"> {
  messageIndex: ReadIndex;
}

export interface Owner {
  sessionKey?: string;
  tenant?: string;
}

/** A row shows this much of a session key. The first release stored no more. */
const shownChars = 200;

/** As a row holds it. A long key ends in a hash, so that two which begin alike stay apart. */
export function storedSessionKey(sessionKey: string): string {
  return sessionKey.length < shownChars
    ? shownSessionKey(sessionKey)
    : shownSessionKey(sessionKey) + stableId(sessionKey);
}

export function shownSessionKey(sessionKey: string): string {
  return sessionKey.slice(0, shownChars).toWellFormed();
}

/** By an id that a caller gives, which may be any text. */
export async function findMessage(
  id: string,
  { messages }: Pick<MessageServices, "messages">,
): Promise<MessageRow | undefined> {
  const row = /^\w{32}$/.test(id) ? await messages.get(id) : undefined;
  return row?.sameAs ? messages.get(row.sameAs) : row;
}

/** With `whileErasing`, a message counts until the last of it has gone. */
export function findMessages(
  query: Owner & Paging & { outcome?: MessageOutcome; whileErasing?: boolean },
  services: FindServices,
): Promise<Page<MessageRow>> {
  const { tenant, sessionKey, outcome, whileErasing } = query;
  return findRows(partitionsOf(query), query, services.messageIndex, async (messageId) => {
    const row = await services.messages.get(messageId);
    if (!row || (tenant && row.tenant !== tenant)) return undefined;
    if (row.erasedAt) return whileErasing && row.erasing ? row : undefined;
    if (outcome && outcome !== (row.outcome ?? (await outcomeInResult(row, services)))) return undefined;
    if (!sessionKey || row.sessionKey === storedSessionKey(sessionKey)) return row;
    return (await wholeSessionKey(row, services)) === sessionKey ? row : undefined;
  });
}

const WithOutcomes = z.object({
  attachments: z.array(z.object({ outcome: Outcome, partial: z.boolean().optional() })).optional(),
});

async function outcomeInResult(
  { resultKey }: MessageRow,
  { results }: FindServices,
): Promise<MessageOutcome | undefined> {
  const event = resultKey && (await results.getText(resultKey));
  return event ? messageOutcome(WithOutcomes.parse(JSON.parse(event)).attachments) : undefined;
}

function partitionsOf({ tenant, sessionKey }: Owner): Partitions {
  if (sessionKey) {
    return {
      attribute: "sessionKey",
      values: [...new Set([storedSessionKey(sessionKey), shownSessionKey(sessionKey)])],
    };
  }
  if (tenant) return { attribute: "tenantShard", values: shardsOf(tenantKeyOf(tenant)) };
  return { attribute: "recent", values: shardsOf("recent") };
}

export const mayBeCut = (shownKey = ""): boolean => shownKey.length >= shownChars;

const WithSession = z.object({ context: z.object({ sessionKey: z.string().optional() }) });

/** From the message's content or, where that is dropped, its event. */
export async function wholeSessionKey(
  { content, resultKey }: MessageRow,
  { results }: Pick<MessageServices, "results">,
): Promise<string | undefined> {
  if (content) return (await unstashIfKept(results, content, WithSession))?.context.sessionKey;
  const event = resultKey && (await results.getText(resultKey));
  return event ? WithSession.parse(JSON.parse(event)).context.sessionKey : undefined;
}
