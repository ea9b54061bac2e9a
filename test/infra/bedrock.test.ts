import { expect, test } from "vitest";
import { statementsOf } from "./harness/generated-files.ts";
import { deployUnderMocks } from "./harness/graph.ts";

// That a config with no Bedrock model grants none is in production.test.ts, where every resource must be our own.
const application = "arn:aws:bedrock:us-west-2:111122223333:application-inference-profile/abc";
const config = JSON.stringify({
  agents: { defaults: { model: "amazon-bedrock/us.amazon.nova-pro-v1:0" } },
  tools: {
    media: {
      image: { models: [{ provider: "amazon-bedrock", model: "amazon.nova-lite-v1:0" }, { provider: "openai" }] },
      video: { preferredModel: "bedrock/eu.amazon.nova-2-lite-v1:0" },
      document: { models: [{ provider: "amazon-bedrock", model: application }] },
    },
  },
});
const graph = await deployUnderMocks({ stage: "production", config });

test("each worker may invoke the models that are named for it, and nothing else may invoke any", () => {
  const grants = graph.all("Function").flatMap(({ id, role }) =>
    statementsOf(graph, role)
      .filter(({ Action }) => Action.some((action) => action.startsWith("bedrock")))
      .map(({ Action, Resource, Condition }) =>
        [id, Action, Resource, Condition?.ArnLike["bedrock:InferenceProfileArn"] ?? []].flat().join(" "),
      ),
  );
  const profile = `arn:aws:bedrock:*:${graph.get("EventsBus").arn.split(":")[4]}:inference-profile/eu.amazon.nova-2-lite-v1:0`;
  const model = "arn:aws:bedrock:*::foundation-model";
  expect(grants).toEqual([
    `DocumentWorker bedrock:InvokeModel ${application}`,
    `DocumentWorker bedrock:InvokeModel ${model}/* ${application}`,
    `ImageWorker bedrock:InvokeModel ${model}/amazon.nova-lite-v1:0`,
    `VideoWorker bedrock:InvokeModel ${profile}`,
    `VideoWorker bedrock:InvokeModel ${model}/amazon.nova-2-lite-v1:0 ${profile}`,
    // It reads a video's frames with the image chain.
    `VideoWorker bedrock:InvokeModel ${model}/amazon.nova-lite-v1:0`,
  ]);
});
