import { unmarshall } from "@aws-sdk/util-dynamodb";
import { errorFacts } from "@mediabus/core/telemetry";
import type { DynamoDBStreamEvent } from "aws-lambda";
import * as z from "zod";
import { telemetry } from "./telemetry.ts";

type Item = Parameters<typeof unmarshall>[0];

/**
 * Handles a batch's rows side by side, and throws afterwards if any failed, for Lambda to try again. A row that cannot
 * be parsed never will be, so it is left to the sweeper and holds up no other.
 */
export async function eachNewRow(
  { Records }: DynamoDBStreamEvent,
  handle: (row: Record<string, unknown>) => Promise<void>,
): Promise<void> {
  const outcomes = await Promise.allSettled(
    Records.map(async ({ dynamodb }) => dynamodb?.NewImage && handle(unmarshall(dynamodb.NewImage as Item))),
  );
  const errors = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
  for (const error of errors) telemetry.warn("A row's events were not sent", errorFacts(error));
  if (errors.some((error) => !(error instanceof z.ZodError))) throw new Error("Some events are still owed");
}
