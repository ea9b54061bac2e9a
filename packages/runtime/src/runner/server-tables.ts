import type { DatabaseSync } from "node:sqlite";
import { Dispatch } from "@mediabus/core/webhooks/deliver";
import { KeptEvent } from "@mediabus/core/webhooks/kept-event";
import { type WebhookKey, WebhookRow } from "@mediabus/core/webhooks/webhook-row";
import * as z from "zod";
import { Rows } from "./rows.ts";

const record = { formatVersion: z.literal(1), id: z.string() };
const ttl = z.number();

const LoggedEvent = KeptEvent.extend({ ttl });
const DueDispatch = Dispatch.extend({ nextAt: z.string(), ttl });
export type DueDispatch = z.infer<typeof DueDispatch>;
const OpenEvent = z.object({ position: z.number(), count: z.number(), hiddenUntil: z.number() });
export type OpenEvent = z.infer<typeof OpenEvent>;
const Bookmark = z.object({ ...record, position: z.number(), open: z.array(OpenEvent).optional() });
export type Bookmark = z.infer<typeof Bookmark>;
const UploadLink = z.object({ ...record, ttl });
/** An object in the inbox that no message's row leads to yet. Its id is its key. */
const Loose = z.object(record);

/** What only a server stores. An id that starts with a tenant's key makes that tenant's rows one range. */
export interface ServerTables {
  events: Rows<z.infer<typeof LoggedEvent>>;
  bookmarks: Rows<Bookmark>;
  webhooks: Rows<WebhookRow>;
  dispatches: Rows<DueDispatch>;
  uploadLinks: Rows<z.infer<typeof UploadLink>>;
  loose: Rows<z.infer<typeof Loose>>;
}

export const idOfWebhook = ({ owner, id }: WebhookKey): string => `${owner}/${id}`;

/** Each webhook's are one range, in the order in which they are due. */
export const idOfDispatch = ({ webhookId, nextAt, eventId }: DueDispatch): string =>
  `${webhookId}/${nextAt}/${eventId}`;

export function openServerTables(database: DatabaseSync): ServerTables {
  const table = <Row>(name: string, schema: z.ZodType<Row>, idOf: (row: Row) => string, ...indexed: string[]) =>
    new Rows(database, { name, schema, idOf, indexed });
  const byId = ({ id }: { id: string }): string => id;
  return {
    events: table("events", LoggedEvent, ({ eventId }) => eventId, "owner", "ttl"),
    bookmarks: table<Bookmark>("bookmarks", Bookmark, byId),
    webhooks: table<WebhookRow>("webhooks", WebhookRow, idOfWebhook),
    dispatches: table("dispatches", DueDispatch, idOfDispatch, "ttl"),
    uploadLinks: table<z.infer<typeof UploadLink>>("uploadLinks", UploadLink, byId, "ttl"),
    loose: table<z.infer<typeof Loose>>("loose", Loose, byId),
  };
}
