import { subscriberPrefixOf } from "@mediabus/core/ids";
import { describe, expect, test } from "vitest";
import { checkArgs } from "../../infra/check-args.ts";
import { allows } from "../support/stack/aws-calls.ts";
import { grantsIn, statementsOf } from "./harness/generated-files.ts";
import { deployUnderMocks } from "./harness/graph.ts";

const kmsKey = "arn:aws:kms:us-east-1:000000000000:key/own";
const files = { "bot.ts": "export const handler = () => {};", "other.json5": "{ retentionDays: 2 }" };
const secrets = { OPENAI_API_KEY: "planted" };
const twoComponents = `
  const media = new Mediabus("Media", {
    vpc: { privateSubnets: $output(["subnet-1"]), securityGroups: ["sg-1"] },
    workers: { audio: { concurrency: 20, memory: "4 GB" }, image: 5 },
    kmsKey: "${kmsKey}",
    imageSetup: ["RUN echo '$&' > /one", "RUN touch /two"],
    transform: {
      logGroup: { retentionInDays: 7 },
      function(args, _, name) { if (name === "MediaApi") args.reservedConcurrentExecutions = 3; },
      table: { tableClass: "STANDARD_INFREQUENT_ACCESS" },
    },
  });
  const small = new Mediabus("Small", { config: "other.json5", maxMemory: "512 MB" });
  media.subscribe("Reply", "bot.handler", { types: ["Media Understood"], detail: { context: { channel: ["sms"] } } });
  media.subscribe("Archive", new sst.aws.Queue("Mine"));
  small.subscribe("Reply", "bot.handler");
  const bot = new sst.aws.Function("Bot", { handler: "bot.handler", link: [media] });
  // Were subscriptions part of the component, this one and the bot would wait for each other.
  media.subscribe("Tell", { handler: "bot.handler", environment: { BOT: bot.name } });
  return { media: media.outputs, small: small.outputs };`;

// Joined with a hyphen, both apps and their stages would read `shop-eu-prod`.
const [graph, otherApp] = await Promise.all([
  deployUnderMocks({ stage: "eu-prod", secrets, app: { name: "shop", run: twoComponents, files } }),
  deployUnderMocks({ stage: "prod", secrets, app: { name: "shop-eu", run: `new Mediabus("Media");` } }),
]);
const { media, small } = graph.outputs;
const partsOf = (name, type) => graph.all(type).filter(({ id }) => id.startsWith(name));
const ownFunctionsOf = (name) => partsOf(name, "Function").filter(({ id }) => !id.startsWith(`${name}On`));

/** SST gives its functions' roles one inline policy, in Pulumi's shape. */
function grantsOfSstFunction(name) {
  const { statements } = JSON.parse(graph.get(`${name}Role`).inlinePolicies[0].policy);
  return grantsIn(statements.map(({ actions, resources }) => ({ Action: actions, Resource: resources })));
}

describe("two components in one app, and two apps in one account,", () => {
  const resources = [...graph.resources, ...otherApp.resources];

  test("share no name that they choose in AWS", () => {
    const names = resources.flatMap(({ type, dashboardName, pulumi }) => {
      const name = pulumi.askedName ?? dashboardName;
      return name ? `${type} ${name}` : [];
    });
    expect(names.filter((name) => /Parameter|Dashboard|Repository/.test(name))).toHaveLength(12);
    expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  });

  test("each have a stage of their own, for the client, the keys and the metrics", () => {
    const stages = ["shop/eu-prod/Media", "shop/eu-prod/Small", "shop-eu/prod/Media"];
    expect([media.stage, small.stage]).toEqual(stages.slice(0, 2));
    expect(resources.filter(({ type }) => type.endsWith(":Parameter")).map(({ name }) => name)).toEqual(
      stages.flatMap((stage) => [`/mediabus/${stage}/stack`, `/mediabus/${stage}/keys/OPENAI_API_KEY`]),
    );
    const dimensions = resources.filter(({ metricName }) => metricName === "DeadLetters").map((it) => it.dimensions);
    expect(dimensions).toEqual(stages.map((stage) => ({ stage })));
    expect(graph.get("SmallIngest").environment.variables.MEDIABUS_STAGE).toBe(small.stage);
  });

  test("each have their own config and image", () => {
    expect(graph.images.map(({ config }) => config.retentionDays)).toEqual([30, 2]);
  });

  test("name their functions as `doctor --stage` expects, within Lambda's 64 characters", () => {
    const names = ownFunctionsOf("Media").map(({ name }) => name);
    const expected = ["ingest", "outbox", "document-worker"].map((name) => media.apiFunction.replace(/api$/, name));
    expect(names).toEqual(expect.arrayContaining(expected));
    expect(Math.max(...names.map(({ length }) => length))).toBeLessThanOrEqual(64);
  });
});

describe("a link", () => {
  const grants = grantsOfSstFunction("Bot");
  const may = (action, id, path = "") => allows(grants, { action, resource: graph.get(id).arn + path });

  test("tells the function where the stack is, in the variable that connect() looks for", () => {
    const { inboxBucket, resultsBucket, busName, apiFunction, region, stage } = media;
    const { variables } = graph.get("BotFunction").environment;
    const link = { inboxBucket, resultsBucket, busName, apiFunction, region, stage };
    expect(JSON.parse(variables.SST_RESOURCE_Media)).toEqual(link);
    expect(graph.builds.Bot.links.Media).toMatchObject(link);
  });

  test("grants the client's calls, and no other action", () => {
    expect(Object.keys(grants).sort().join(" ")).toBe(
      [
        "events:DeleteRule events:PutRule events:PutTargets events:RemoveTargets kms:Decrypt kms:GenerateDataKey",
        "lambda:InvokeFunction s3:AbortMultipartUpload s3:GetObject s3:ListBucket s3:PutObject",
        "sqs:ChangeMessageVisibility sqs:CreateQueue sqs:DeleteMessage sqs:DeleteQueue sqs:GetQueueAttributes",
        "sqs:GetQueueUrl sqs:ReceiveMessage sqs:SetQueueAttributes ssm:GetParameter",
      ].join(" "),
    );
    for (const folder of ["uploads", "attachments", "messages", "urls"]) {
      expect(may("s3:PutObject", "MediaInboxBucket", `/${folder}/a`), folder).toBe(true);
    }
    expect(may("s3:GetObject", "MediaResultsBucket", "/tracks/a") && may("lambda:InvokeFunction", "MediaApi")).toBe(
      true,
    );
  });

  test.for([
    ["s3:GetObject", "MediaInboxBucket", "/uploads/a"],
    ["s3:GetObject", "MediaResultsBucket", "/work/a"],
    ["s3:PutObject", "MediaResultsBucket", "/results/a"],
    ["s3:PutObject", "SmallInboxBucket", "/uploads/a"],
    ["lambda:InvokeFunction", "MediaAudioWorker", ""],
    ["ssm:GetParameter", "MediaKeyOPENAI_API_KEY", ""],
    ["sqs:ReceiveMessage", "MediaUploadsQueue", ""],
  ])("does not grant %s on %s%s", ([action, id, path]) => {
    expect(may(action, id, path)).toBe(false);
  });

  test("grants the rules of the client's subscriptions, and not those of the app", () => {
    const mayChange = (rule) =>
      allows(grants, {
        action: "events:PutRule",
        resource: graph.get("MediaOnReply").arn.replace(/\/.*/, `/${media.busName}/${rule}`),
      });
    expect(mayChange(`${subscriberPrefixOf(media.busName)}bot`)).toBe(true);
    expect(mayChange(graph.get("MediaOnReply").name)).toBe(false);
  });
});

describe("subscribe", () => {
  const admitted = (name) => JSON.parse(graph.get(`${name}Policy`).policy).Statement;

  test("matches the given types and detail, or else every event of ours", () => {
    expect(["MediaOnReply", "MediaOnArchive"].map((id) => JSON.parse(graph.get(id).eventPattern))).toEqual([
      { source: ["mediabus"], "detail-type": ["Media Understood"], detail: { context: { channel: ["sms"] } } },
      { source: ["mediabus"] },
    ]);
  });

  test.for(["MediaOnReply", "MediaOnArchive"])(
    "gives %s a dead-letter queue that only its rule may fill, and an alarm",
    (id) => {
      const queue = graph.get(`${id}DeadLettersQueue`);
      expect(graph.get(`${id}Target`)).toMatchObject({
        eventBusName: media.busName,
        deadLetterConfig: { arn: queue.arn },
      });
      expect(admitted(`${id}DeadLetters`)).toMatchObject([
        { Resource: [queue.arn], Condition: { ArnEquals: { "aws:SourceArn": graph.get(id).arn } } },
      ]);
      expect(graph.all("EventSourceMapping").filter(({ eventSourceArn }) => eventSourceArn === queue.arn)).toEqual([]);
      expect(graph.get(`${id}DeadLettersAlarm`)).toMatchObject({
        metricName: "ApproximateNumberOfMessagesVisible",
        dimensions: { QueueName: queue.name },
        alarmActions: [media.alarmTopicArn],
      });
    },
  );

  test("links a function, and keeps the events that it throws on", () => {
    const [handler, { arn }] = ["MediaOnReplyHandlerFunction", "MediaOnReplyDeadLettersQueue"].map(graph.get);
    expect(graph.get("MediaOnReplyTarget").arn).toBe(handler.arn);
    expect(graph.get("MediaOnReplyPermission")).toMatchObject({ sourceArn: graph.get("MediaOnReply").arn });
    expect(handler.deadLetterConfig).toEqual({ targetArn: arn });
    expect(grantsOfSstFunction("MediaOnReplyHandler")).toEqual({
      ...grantsOfSstFunction("Bot"),
      "sqs:SendMessage": [arn],
    });
    expect(Object.keys(handler.environment.variables)).toContain("SST_RESOURCE_Media");
  });

  test("lets its rule send to a queue of the app's own", () => {
    const { arn } = graph.get("MineQueue");
    expect(graph.get("MediaOnArchiveTarget").arn).toBe(arn);
    expect(admitted("MediaOnArchiveQueue")).toMatchObject([
      { Resource: [arn], Principal: { Service: "events.amazonaws.com" } },
    ]);
  });
});

describe("the option", () => {
  test("vpc takes in the functions that call models, whose own code cannot touch the network's interfaces", () => {
    const inside = graph.all("Function").filter(({ vpcConfig }) => vpcConfig);
    expect(inside.map(({ id }) => id).join(" ")).toBe(
      "MediaAudioWorker MediaDocumentWorker MediaImageWorker MediaMusicStep MediaVideoWorker",
    );
    for (const { vpcConfig, role, arn } of inside) {
      expect(vpcConfig).toEqual({ subnetIds: ["subnet-1"], securityGroupIds: ["sg-1"] });
      expect(
        statementsOf(graph, role).filter(({ Action }) => Action.includes("ec2:CreateNetworkInterface")),
      ).toMatchObject([
        { Effect: "Allow" },
        { Effect: "Deny", Condition: { ArnEquals: { "lambda:SourceFunctionArn": arn } } },
      ]);
    }
  });

  test("workers sizes each kind", () => {
    const sizeOf = (id) => [graph.get(`${id}Source`).scalingConfig.maximumConcurrency, graph.get(id).memorySize];
    expect(["MediaAudioWorker", "MediaImageWorker", "MediaVideoWorker"].map(sizeOf)).toEqual([
      [20, 4096],
      [5, 3008],
      [2, 3008],
    ]);
  });

  test("maxMemory holds every function, a subscriber's too, and chooses models that fit", () => {
    expect(new Set(partsOf("Small", "Function").map(({ memorySize }) => memorySize))).toEqual(new Set([512]));
    expect(graph.images.map(({ config }) => [config.media.audio.localModel, config.media.image.localCaption])).toEqual([
      ["auto", true],
      ["base", false],
    ]);
    expect(graph.images[1].dockerfile).toContain(
      'ARG SPEECH_MODEL=base\nARG LEFT_OUT="captionModelPath ocrModelsPath"',
    );
    expect(graph.stderr).toMatch(/With 512 MB.*Whisper base/);
    const modelsOf = (id) => graph.get(id).environment.variables.MEDIABUS_OCR_MODELS_PATH;
    expect(["MediaImageWorker", "SmallImageWorker"].map(modelsOf)).toEqual([undefined, "/left-out"]);
    expect(otherApp.stderr).not.toContain("MB");
  });

  test("kmsKey encrypts the buckets, tables and keys, and each role may use it through those services", () => {
    for (const { rules } of partsOf("Media", "BucketServerSideEncryptionConfiguration")) {
      expect(rules).toMatchObject([{ applyServerSideEncryptionByDefault: { kmsMasterKeyId: kmsKey } }]);
    }
    expect(new Set(partsOf("Media", "Table").map((it) => it.serverSideEncryption?.kmsKeyArn))).toEqual(
      new Set([kmsKey]),
    );
    expect(graph.get("MediaKeyOPENAI_API_KEY").keyId).toBe(kmsKey);
    for (const { role } of ownFunctionsOf("Media")) {
      expect(statementsOf(graph, role).find(({ Resource }) => Resource.includes(kmsKey)).Condition).toEqual({
        StringEquals: { "kms:ViaService": ["s3", "dynamodb", "ssm"].map((name) => `${name}.us-east-1.amazonaws.com`) },
      });
    }
  });

  test("imageSetup adds its lines as they are, while the image is still root's", () => {
    expect(graph.images[0].dockerfile).toMatch(/AS tools\n.*\nRUN echo '\$&' > \/one\nRUN touch \/two\n.*\nUSER /s);
    expect(graph.images[1].dockerfile).not.toContain("/two");
  });

  test("transform changes every resource of a type, or those that a function picks", () => {
    expect(graph.get("MediaIngestLogs").retentionInDays).toBe(7);
    expect(graph.get("MediaJobsTable").tableClass).toBe("STANDARD_INFREQUENT_ACCESS");
    expect(graph.all("Function").flatMap((it) => (it.reservedConcurrentExecutions ? it.id : []))).toEqual(["MediaApi"]);
  });

  test.for([
    [{ maxMemory: "512MB" }, /maxMemory.*such as "512 MB"/],
    [{ maxMemory: 256 }, /maxMemory.*from 512 MB/],
    [{ maxMemroy: 512 }, /maxMemroy/],
    [{ workers: { audio: 1 } }, /workers\.audio/],
    [{ workers: { sound: 4 } }, /sound/],
    [{ vpc: { id: "vpc-1" } }, /privateSubnets/],
    [{ kmsKey: "alias/mine" }, /kmsKey.*ARN/],
    [{ transform: { functions: {} } }, /functions/],
  ])("%j is refused by name", ([args, words]) => {
    expect(() => checkArgs("Media", args)).toThrow(words);
  });
});

describe("a first deployment", () => {
  test("starts one image builder itself, which the provider would give only 30 s", () => {
    expect(graph.dockerCommands).toEqual([
      "buildx inspect --bootstrap mediabus",
      "buildx create --bootstrap --driver docker-container --name mediabus",
    ]);
  });

  test("changes a function in one way at a time: its recursion config, then its permissions and triggers", () => {
    const configs = partsOf("Media", "FunctionRecursionConfig");
    const waiting = configs.flatMap(({ id, functionName }) =>
      [...graph.all("Permission"), ...graph.all("EventSourceMapping")]
        .filter((resource) => (resource.function ?? resource.functionName) === functionName)
        .map((resource) => [resource.id, resource.pulumi.dependsOn.includes(id)]),
    );
    expect(waiting).toContainEqual(["MediaSweepEachMinutePermission", true]);
    expect(waiting.filter(([, waits]) => !waits)).toEqual([]);
  });
});
