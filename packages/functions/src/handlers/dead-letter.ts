import { takingBackIfErased } from "@mediabus/core/erase/take-back";
import { abandonJob } from "@mediabus/core/job/run-job";
import { abandonArrival } from "@mediabus/core/message/ingest";
import { JobTicket } from "@mediabus/core/message/services";
import { crashedVerdict } from "@mediabus/core/verdict";
import type { SQSHandler } from "aws-lambda";
import * as z from "zod";
import { setting } from "../aws/settings.ts";
import { eachRecord } from "../aws/sqs.ts";
import { telemetry } from "../aws/telemetry.ts";
import { remover } from "../erase/remover.ts";
import { UploadsMessage } from "../messages/arrivals.ts";
import { inbox } from "../messages/inbox.ts";
import { messageServices } from "../messages/services.ts";

const DeadLetter = z.union([JobTicket, UploadsMessage]);
const services = { ...messageServices, inbox, leaseSeconds: setting("LEASE_SECONDS") };
const run = (step: (watched: typeof services) => Promise<void>): Promise<void> =>
  takingBackIfErased(services, remover, step);

export const handler: SQSHandler = (event) =>
  eachRecord(event, async (record) => {
    telemetry.count("DeadLetters");
    const letter = DeadLetter.parse(JSON.parse(record.body));
    if (!Array.isArray(letter)) return run((watched) => abandonJob(letter, watched));
    for (const arrival of letter) await run((watched) => abandonArrival(arrival, crashedVerdict, watched));
  });
