import { takingBackIfErased } from "@mediabus/core/erase/take-back";
import { runJob } from "@mediabus/core/job/run-job";
import { JobTicket } from "@mediabus/core/message/services";
import type { SQSHandler } from "aws-lambda";
import { endOf } from "../aws/settings.ts";
import { eachRecord, hideRecord, withBackoff } from "../aws/sqs.ts";
import { remover } from "../erase/remover.ts";
import { workerServices } from "../messages/worker-services.ts";

export const handler: SQSHandler = (event, context) =>
  eachRecord(event, async (record) => {
    const ticket = JobTicket.parse(JSON.parse(record.body));
    const delivery = { endsAt: endOf(context), hide: (seconds: number) => hideRecord(record, seconds) };
    await withBackoff(
      record,
      takingBackIfErased(workerServices, remover, (services) => runJob(ticket, delivery, services)),
    );
  });
