import { runJob } from "@mediabus/core/job/run-job";
import { capabilityOf } from "@mediabus/core/message/job-id";
import { JobTicket } from "@mediabus/core/message/services";
import type { SQSHandler } from "aws-lambda";
import { endOf } from "../aws/settings.ts";
import { eachRecord, hideRecord, withBackoff } from "../aws/sqs.ts";
import { jobQueueUrl } from "../messages/queues.ts";
import { workerServices } from "../messages/worker-services.ts";

export const handler: SQSHandler = (event, context) =>
  eachRecord(event, async (record) => {
    const ticket = JobTicket.parse(JSON.parse(record.body));
    const queueUrl = jobQueueUrl(capabilityOf(ticket.jobId));
    const delivery = { endsAt: endOf(context), hide: (seconds: number) => hideRecord(queueUrl, record, seconds) };
    await withBackoff(queueUrl, record, runJob(ticket, delivery, workerServices));
  });
