import { Dispatch, deliver } from "@mediabus/core/webhooks/deliver";
import { isWanted } from "@mediabus/core/webhooks/webhook-row";
import { webhookPoster } from "@mediabus/runtime/download/post-webhook";
import type { SQSHandler } from "aws-lambda";
import { results } from "../aws/s3-result-store.ts";
import { deployedConfig, setting } from "../aws/settings.ts";
import { eachRecord, sendMessages } from "../aws/sqs.ts";
import { telemetry } from "../aws/telemetry.ts";
import { webhookTable as webhooks } from "../webhooks/webhook-table.ts";

const post = webhookPoster(deployedConfig().media.urls.allowHosts, process.env);
const Letter = Dispatch.partial({ webhookId: true, attempt: true });

async function tryOnce(dispatch: Dispatch): Promise<void> {
  const seconds = await deliver(dispatch, { webhooks, results, telemetry, post, now: Date.now });
  const again = { body: { ...dispatch, attempt: dispatch.attempt + 1 }, group: dispatch.webhookId };
  if (seconds) await sendMessages(setting("WEBHOOKS_QUEUE_URL") ?? "", [again], seconds);
}

export const handler: SQSHandler = (event) =>
  eachRecord(event, async ({ body }) => {
    const { webhookId, attempt = 1, ...kept } = Letter.parse(JSON.parse(body));
    if (webhookId) return tryOnce({ ...kept, webhookId, attempt });
    const wanting = (await webhooks.list(kept.owner)).filter((webhook) => isWanted(kept.detailType, webhook));
    await Promise.all(wanting.map(({ id }) => tryOnce({ ...kept, webhookId: id, attempt })));
  });
