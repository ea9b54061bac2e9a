import { abandonJob } from "@mediabus/core/job/run-job";
import { abandonArrival } from "@mediabus/core/message/ingest";
import { JobTicket } from "@mediabus/core/message/services";
import { crashedVerdict } from "@mediabus/core/verdict";
import type { SQSHandler } from "aws-lambda";
import * as z from "zod";
import { setting } from "../aws/settings.ts";
import { eachRecord } from "../aws/sqs.ts";
import { telemetry } from "../aws/telemetry.ts";
import { UploadsMessage } from "../messages/arrivals.ts";
import { inbox } from "../messages/inbox.ts";
import { messageServices } from "../messages/services.ts";

const DeadLetter = z.union([JobTicket, UploadsMessage]);
const services = { ...messageServices, inbox, leaseSeconds: setting("LEASE_SECONDS") };

export const handler: SQSHandler = (event) =>
  eachRecord(event, async (record) => {
    telemetry.count("DeadLetters");
    const letter = DeadLetter.parse(JSON.parse(record.body));
    if (!Array.isArray(letter)) return abandonJob(letter, services);
    for (const arrival of letter) await abandonArrival(arrival, crashedVerdict, services);
  });
