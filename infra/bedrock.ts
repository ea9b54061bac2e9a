import type { Kind } from "@mediabus/core/kind";
import { allow, type Statement } from "./policy.ts";
import type { Stack } from "./stack.ts";

const provider = "amazon-bedrock/";
const invoke = ["bedrock:InvokeModel"];

/** A cross-region profile is a model's id behind a geography: `eu.amazon.nova-2-lite-v1:0`. */
const profileId = /^[a-z-]+\.([a-z0-9]+\.[a-z].*)$/;

/** Lets a worker call the Bedrock models that the config names for it, and no others. */
export function invokeBedrock(stack: Stack, kind: Kind): Statement[] {
  return stack.chosenModels[kind]
    .filter((label) => label.startsWith(provider))
    .flatMap((label) => statementsFor(stack, label.slice(provider.length)));
}

function statementsFor({ partition, accountId }: Stack, id: string): Statement[] {
  if (!/^[\w.:/-]+$/.test(id)) throw new Error(`"${id}" is not the id or ARN of one Bedrock model.`);
  const isArn = id.startsWith("arn:");
  const routedTo = profileId.exec(id.replace(/^arn:.*:inference-profile\//, ""))?.[1];
  // Any region, since a `baseUrl` may name one, and a profile sends each request to one of several.
  const model = (name: string): $util.Output<string> =>
    $interpolate`arn:${partition}:bedrock:*::foundation-model/${name}`;
  if (!routedTo && !id.includes("inference-profile/")) return [allow(invoke, [isArn ? id : model(id)])];

  const profile = isArn ? id : $interpolate`arn:${partition}:bedrock:*:${accountId}:inference-profile/${id}`;
  // An application profile does not say which model is behind it. The condition keeps the grant to that one.
  const throughProfile = { ArnLike: { "bedrock:InferenceProfileArn": profile } };
  return [allow(invoke, [profile]), { ...allow(invoke, [model(routedTo ?? "*")]), Condition: throughProfile }];
}
