import * as z from "zod";
import { messageEvents } from "./message-events.ts";
import { musicEvents } from "./music-events.ts";

/** The schema of each event's `detail`, by its detail type. */
export const eventCatalog = { ...messageEvents, ...musicEvents };
export type DetailType = keyof typeof eventCatalog;
export const DetailType = z.enum(Object.keys(eventCatalog) as DetailType[]);
