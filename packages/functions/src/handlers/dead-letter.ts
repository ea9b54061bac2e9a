import { takingBackIfErased } from "@mediabus/core/erase/take-back";
import { abandonArrival } from "@mediabus/core/intake/ingest";
import { abandonJob } from "@mediabus/core/job/run-job";
import { JobTicket } from "@mediabus/core/message/services";
import { crashedVerdict } from "@mediabus/core/verdict";
import type { SQSHandler, SQSRecord } from "aws-lambda";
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

async function abandon({ body }: SQSRecord): Promise<void> {
  telemetry.count("DeadLetters");
  const letter = DeadLetter.parse(JSON.parse(body));
  if (!Array.isArray(letter)) return run((watched) => abandonJob(letter, watched));
  for (const arrival of letter) await run((watched) => abandonArrival(arrival, crashedVerdict, watched));
}

export const handler: SQSHandler = async (event) => {
  const answer = await eachRecord(event, abandon);
  // The alarm watches Lambda's count of errors, which leaves out reported failures. A letter that keeps failing is
  // soon in a batch with no good one.
  const failed = answer.batchItemFailures.length;
  if (failed > 0 && failed === event.Records.length) throw new Error("No dead letter of this batch could be ended.");
  return answer;
};
