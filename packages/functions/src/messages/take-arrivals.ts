import { takingBackIfErased } from "@mediabus/core/erase/take-back";
import type { AttachmentServices } from "@mediabus/core/intake/inbox";
import { ingest } from "@mediabus/core/intake/ingest";
import { classify } from "@mediabus/runtime/attachments";
import type { SQSBatchResponse, SQSEvent } from "aws-lambda";
import { eachRecord, withBackoff } from "../aws/sqs.ts";
import { remover } from "../erase/remover.ts";
import { UploadsMessage } from "./arrivals.ts";
import { inbox } from "./inbox.ts";
import { messageServices } from "./services.ts";

/** Without `download`, a manifest that has URLs goes on to the downloads queue. */
export function takeArrivals(event: SQSEvent, download?: AttachmentServices["download"]): Promise<SQSBatchResponse> {
  const services = { ...messageServices, inbox, classify, download };
  return eachRecord(event, async (record) => {
    for (const arrival of UploadsMessage.parse(JSON.parse(record.body))) {
      await withBackoff(
        record,
        takingBackIfErased(services, remover, (watched) => ingest(arrival, watched)),
      );
    }
  });
}
