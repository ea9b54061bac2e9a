import { keyUses } from "@mediabus/core/chain/key-names";
import { runOperations } from "./api.ts";
import { readObjects, writeObjects } from "./buckets.ts";
import { defineFunction, type Lambda } from "./function.ts";
import { allow } from "./policy.ts";
import type { Stack } from "./stack.ts";

/** The HTTP routes and the page, on a function URL. Anyone can reach it, and the function itself checks the keys. */
export function defineHttp(stack: Stack, origins: string[]): { lambda: Lambda; url: $util.Output<string> } {
  const { inbox, results, accessKeys } = stack;
  const lambda = defineFunction(stack, "http", {
    description: "The HTTP API and its page",
    // A request may fetch a reference image for 300 s, and then wait for 280.
    timeoutSeconds: 600,
    keyUses,
    // The routes answer for CORS, as they do in `serve`. The URL's own setting would add its headers a second time.
    settings: origins.length > 0 ? { MEDIABUS_HTTP_ORIGINS: origins.join(",") } : {},
    grants: [
      allow(["dynamodb:GetItem"], [accessKeys.arn]),
      runOperations(stack),
      // To count the callers who wait against the account's quota.
      allow(["lambda:GetAccountSettings"], ["*"]),
      allow(["dynamodb:GetItem", "dynamodb:PutItem"], [stack.slots.arn]),
      // A presigned link acts with this role too.
      writeObjects(inbox, "attachments/http", "messages/http", "uploads/http", "urls"),
      readObjects(inbox, "uploads"),
      readObjects(results, "tracks"),
    ],
  });

  // For a URL with no authorisation, Pulumi's provider itself adds the two permissions that let anyone call it.
  const { functionUrl } = new aws.lambda.FunctionUrl(
    stack.id("HttpUrl"),
    { functionName: lambda.name, authorizationType: "NONE", invokeMode: "BUFFERED" },
    stack.child(),
  );
  return { lambda, url: functionUrl.apply((url) => url.replace(/\/$/, "")) };
}
