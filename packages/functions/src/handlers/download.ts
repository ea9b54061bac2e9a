import { fetchAttachment } from "@mediabus/runtime/download/fetch-attachment";
import type { SQSHandler } from "aws-lambda";
import { endOf } from "../aws/settings.ts";
import { messageServices } from "../messages/services.ts";
import { takeArrivals } from "../messages/take-arrivals.ts";

/** Kept back from the downloads for storing them and starting their message. */
const wrapUpMs = 20_000;

export const handler: SQSHandler = (event, context) => {
  const endsAt = endOf(context) - wrapUpMs;
  return takeArrivals(event, (url, owner) =>
    fetchAttachment(url, owner, messageServices.config.media.urls, process.env, endsAt),
  );
};
