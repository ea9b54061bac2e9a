import { ingest } from "@mediabus/core/message/ingest";
import type { SQSHandler } from "aws-lambda";
import { endOf } from "../aws/settings.ts";
import { eachRecord, withBackoff } from "../aws/sqs.ts";
import { UploadsMessage } from "../messages/arrivals.ts";
import { ingestServices } from "../messages/ingest-services.ts";

export const handler: SQSHandler = (event, context) => {
  const services = ingestServices(endOf(context));
  return eachRecord(event, async (record) => {
    for (const arrival of UploadsMessage.parse(JSON.parse(record.body))) {
      await withBackoff(record, ingest(arrival, services));
    }
  });
};
