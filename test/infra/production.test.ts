import { subscriberPrefixOf } from "@mediabus/core/ids";
import { describe, expect, test } from "vitest";
import { allows } from "../support/stack/aws-calls.ts";
import { grantsIn, statementsOf } from "./harness/generated-files.ts";
import { deployUnderMocks } from "./harness/graph.ts";

const secrets = {
  ANTHROPIC_API_KEY: "planted-for-images",
  DEEPGRAM_API_KEY: "planted-for-audio",
  COMFY_API_KEY: "planted-for-music\n",
  STRIPE_API_KEY: "planted-for-nothing",
};
const config = `{
  retentionDays: 7,
  gateway: { auth: { token: "planted-in-another-section" } },
  tools: { media: { audio: { localModel: "small" } } },
}`;
const graph = await deployUnderMocks({ stage: "production", config, secrets });

const buckets = graph.all("Bucket");
const settingOf = (type, bucket) => graph.all(type).find((setting) => setting.bucket === bucket);
const statementsOfRole = (id) => statementsOf(graph, graph.get(id).role);

describe("permissions", () => {
  const statements = [
    ...[...graph.all("RolePolicy"), ...graph.all("QueuePolicy")].map(({ policy }) => policy),
    ...[graph.outputs.uploaderPolicy, graph.outputs.subscriberPolicy],
  ].flatMap((policy) => JSON.parse(policy).Statement);

  test("name each action, and each resource but where AWS has none to name", () => {
    expect(statements.flatMap(({ Action }) => Action).filter((action) => action.includes("*"))).toEqual([]);
    const unscoped = statements.filter(({ Resource }) => Resource.some((arn) => !arn.includes("mediabus")));
    expect(unscoped.flatMap(({ Action }) => Action)).toEqual(["dynamodb:ListStreams"]);
  });

  test("come from one role per function, with no managed policy", () => {
    const roles = graph.all("Function").map(({ role }) => role);
    expect(new Set(roles).size).toBe(roles.length);
    expect(graph.all("RolePolicyAttachment")).toEqual([]);
    expect(graph.all("Role").filter(({ managedPolicyArns }) => managedPolicyArns)).toEqual([]);
  });

  test("let no function change an original, and only two erase one or publish events", () => {
    const thoseWhoMay = (action, resource) =>
      graph
        .all("Function")
        .flatMap(({ id }) => (allows(grantsIn(statementsOfRole(id)), { action, resource }) ? id : []));
    expect(thoseWhoMay("s3:PutObject", `${graph.get("InboxBucket").arn}/uploads/a`)).toEqual([]);
    const mayDelete = (key) => thoseWhoMay("s3:DeleteObjectVersion", `${graph.get("InboxBucket").arn}/${key}`).sort();
    for (const key of ["uploads/a", "messages/a", "attachments/a"]) expect(mayDelete(key)).toEqual(["Api", "Sweeper"]);
    expect(mayDelete("urls/a")).toEqual(["Api", "Download", "Ingest", "Sweeper"]);
    const track = `${graph.get("ResultsBucket").arn}/tracks/a`;
    expect(thoseWhoMay("s3:DeleteObject", track).sort()).toEqual(["Api", "MusicStep"]);
    expect(thoseWhoMay("events:PutEvents", graph.get("EventsBus").arn)).toEqual(["Outbox", "Sweeper"]);
  });

  test("cover what Lambda itself does to read each queue and stream", () => {
    const reading = {
      sqs: ["ReceiveMessage", "DeleteMessage", "GetQueueAttributes"],
      dynamodb: ["DescribeStream", "GetRecords", "GetShardIterator", "ListStreams"],
    };
    for (const { functionName, eventSourceArn: resource } of graph.all("EventSourceMapping")) {
      const grants = grantsIn(statementsOfRole(graph.all("Function").find(({ name }) => name === functionName).id));
      const service = resource.split(":")[2];
      expect(reading[service].filter((name) => !allows(grants, { action: `${service}:${name}`, resource }))).toEqual(
        [],
      );
    }
  });

  test("given to an AWS service are bound to their source", () => {
    const boundTo = (arn) => ({
      ArnEquals: { "aws:SourceArn": arn },
      StringEquals: { "aws:SourceAccount": "000000000000" },
    });
    const conditionsIn = (policy) => JSON.parse(policy).Statement.map(({ Condition }) => Condition);
    expect(graph.all("QueuePolicy").flatMap(({ policy }) => conditionsIn(policy))).toEqual([
      boundTo(graph.get("InboxBucket").arn),
    ]);
    expect(conditionsIn(graph.get("MusicRole").assumeRolePolicy)).toEqual([boundTo(graph.get("Music").arn)]);
    expect(graph.all("Permission").map(({ sourceArn }) => sourceArn)).toEqual(
      graph.all("EventRule").map(({ arn }) => arn),
    );
  });

  const granted =
    (output) =>
    (action, id, path = "") =>
      allows(grantsIn(JSON.parse(graph.outputs[output]).Statement), { action, resource: graph.get(id).arn + path });

  test("for an uploader cover sending, calling and reading results, but not others' uploads or the keys", () => {
    const may = granted("uploaderPolicy");
    const folders = ["/uploads/a", "/attachments/a", "/messages/a"];
    expect(folders.filter((path) => may("s3:PutObject", "InboxBucket", path))).toEqual(folders);
    expect(may("s3:GetObject", "ResultsBucket", "/results/a")).toBe(true);
    expect(may("lambda:InvokeFunction", "Api") && may("ssm:GetParameter", "Coordinates")).toBe(true);
    expect(may("s3:GetObject", "InboxBucket", "/uploads/a")).toBe(false);
    expect(may("s3:PutObject", "ResultsBucket", "/results/a")).toBe(false);
    expect(may("ssm:GetParameter", "KeyCOMFY_API_KEY")).toBe(false);
  });

  test("for a subscriber cover reading tracks, but not scratch files, uploading, paid calls or forging events", () => {
    const may = granted("subscriberPolicy");
    expect(["/tracks/a", "/work/a"].filter((path) => may("s3:GetObject", "ResultsBucket", path))).toEqual([
      "/tracks/a",
    ]);
    expect(may("s3:PutObject", "InboxBucket", "/uploads/a")).toBe(false);
    expect(may("events:PutEvents", "EventsBus")).toBe(false);
    expect(may("lambda:InvokeFunction", "Api")).toBe(false);
  });

  test("for a subscriber cover the queues of this bus's subscriptions, and no other bus's", () => {
    const grants = grantsIn(JSON.parse(graph.outputs.subscriberPolicy).Statement);
    const [{ arn }] = graph.all("Queue");
    const mayHold = (queue) =>
      allows(grants, { action: "sqs:ChangeMessageVisibility", resource: arn.replace(/[^:]+$/, queue) });

    expect(mayHold(`${subscriberPrefixOf(graph.outputs.busName)}bot`)).toBe(true);
    expect(mayHold(`${subscriberPrefixOf("another bus")}bot`)).toBe(false);
    expect(allows(grants, { action: "sqs:ReceiveMessage", resource: arn })).toBe(false);
  });
});

test("nothing is public unless `http` asks for it", () => {
  expect([graph.all("FunctionUrl"), graph.get("Http"), graph.outputs.httpUrl]).toEqual([[], undefined, undefined]);
});

describe("keys", () => {
  const parameters = graph.all("Parameter").filter(({ kind }) => kind === "SecureString");

  test("that are set and of use become encrypted parameters, and appear nowhere else", () => {
    expect(parameters.map(({ name, value }) => [name, value])).toEqual(
      ["ANTHROPIC_API_KEY", "COMFY_API_KEY", "DEEPGRAM_API_KEY"].map((name) => [
        `/mediabus/production/keys/${name}`,
        { secret: secrets[name].trim() },
      ]),
    );
    const others = graph.resources.filter((resource) => !parameters.includes(resource));
    expect(JSON.stringify([others, graph.outputs, graph.imageConfig, graph.stderr])).not.toContain("planted");
  });

  test("can be read only by the functions that use them, which are told their names", () => {
    const readers = {};
    for (const { id, environment } of graph.all("Function")) {
      const names = grantsIn(statementsOfRole(id))["ssm:GetParameters"]?.map((arn) => arn.split("/").at(-1));
      if (!names) continue;
      readers[id] = names;
      expect(environment.variables.MEDIABUS_KEY_NAMES.split(",").sort()).toEqual(names.sort());
    }
    expect(readers).toEqual({
      AudioWorker: ["DEEPGRAM_API_KEY"],
      ImageWorker: ["ANTHROPIC_API_KEY"],
      MusicStep: ["COMFY_API_KEY"],
      // A video that no model takes is read as frames and sound.
      VideoWorker: ["ANTHROPIC_API_KEY", "DEEPGRAM_API_KEY"],
    });
    expect(graph.get("Api").environment.variables.MEDIABUS_KEY_NAMES.split(",")).toHaveLength(3);
  });
});

describe.for(buckets)("the bucket $id", ({ bucket, arn }) => {
  test("is private and encrypted", () => {
    expect(settingOf("BucketPublicAccessBlock", bucket)).toMatchObject({
      blockPublicAcls: true,
      blockPublicPolicy: true,
      ignorePublicAcls: true,
      restrictPublicBuckets: true,
    });
    expect(settingOf("BucketServerSideEncryptionConfiguration", bucket).rules).toEqual([
      { applyServerSideEncryptionByDefault: { sseAlgorithm: "AES256" } },
    ]);
  });

  test("has a policy that refuses plain HTTP and admits no one", () => {
    expect(JSON.parse(settingOf("BucketPolicy", bucket).policy).statements).toMatchObject([
      {
        effect: "Deny",
        resources: [arn, `${arn}/*`],
        conditions: [{ variable: "aws:SecureTransport", values: ["false"] }],
      },
    ]);
  });

  test("forgets objects after the configured days, and abandoned uploads after one", () => {
    expect(settingOf("BucketLifecycleConfiguration", bucket).rules).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ status: "Enabled", filter: { prefix: "" }, expiration: { days: 7 } }),
        expect.objectContaining({ status: "Enabled", abortIncompleteMultipartUpload: { daysAfterInitiation: 1 } }),
      ]),
    );
  });
});

describe("data", () => {
  test("in old versions of uploads expires too, and scratch files soon", () => {
    expect(graph.get("InboxVersioning").versioningConfiguration.status).toBe("Enabled");
    expect(graph.get("InboxLifecycle").rules[0].noncurrentVersionExpiration).toEqual({ noncurrentDays: 1 });
    expect(graph.get("ResultsLifecycle").rules[1]).toMatchObject({
      filter: { prefix: "work/" },
      expiration: { days: 2 },
    });
  });

  test("can be put in the inbox from a browser, and nothing more", () => {
    expect(graph.all("BucketCorsConfiguration")).toMatchObject([
      { bucket: graph.outputs.inboxBucket, corsRules: [{ allowedMethods: ["PUT"] }] },
    ]);
  });

  test("in tables expires and can be recovered, and in queues is encrypted", () => {
    const table = { pointInTimeRecovery: { enabled: true }, ttl: { attributeName: "ttl", enabled: true } };
    expect(graph.all("Table")).toMatchObject(Array(8).fill(table));
    expect(graph.all("Queue")).toMatchObject(Array(7).fill({ sqsManagedSseEnabled: true }));
  });

  test("outlives the stack, with all that protects it", () => {
    const guards = graph.resources.filter(
      ({ type }) => /^aws:(s3|dynamodb)/.test(type) && !type.endsWith("Notification"),
    );
    expect(graph.resources.filter(({ retained }) => retained)).toEqual(guards);
    expect(buckets.map(({ forceDestroy }) => forceDestroy)).toEqual([false, false]);
    expect(graph.all("Table")).toMatchObject(Array(8).fill({ deletionProtectionEnabled: true }));
  });
});

describe("the config", () => {
  test("reaches the image, and chooses its model", () => {
    expect(graph.imageConfig.retentionDays).toBe(7);
    expect(graph.images[0].dockerfile).toContain('ARG SPEECH_MODEL=small\nARG LEFT_OUT=""');
  });

  test("stops the deployment if it has a mistake, and names the place", async () => {
    const deploying = deployUnderMocks({
      stage: "production",
      config: "{ tools: { media: { concurrency: 'many' } } }",
    });
    await expect(deploying).rejects.toThrow("tools.media.concurrency");
  });
});
