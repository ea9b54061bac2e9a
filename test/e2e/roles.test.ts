// Every test stack checks, as it stops, the calls of its handlers against their roles. This shows that the check bites.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GetParameterCommand } from "@aws-sdk/client-ssm";
import { describe, expect, test } from "vitest";
import { allows, describeCall } from "../support/stack/aws-calls.ts";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const voiceNote = readFileSync(join(import.meta.dirname, "../fixtures/speech/short.ogg"));

test("a message's calls are all recorded and allowed, and its metrics are those that the dashboard reads", async () => {
  await using vendor = await startVendorServer();
  const config = { models: { providers: { openai: { baseUrl: vendor.url } } } };
  await using stack = await startTestStack({ config, keys: { OPENAI_API_KEY: "sk-planted-in-this-test" } });
  await stack.upload("uploads/note.ogg", voiceNote);
  await stack.nextEvent("Media Understood");
  await stack.waitFor("the outbox to finish", () => stack.logs("outbox").includes("announced"));

  const calls = stack.calls().map((call) => `${call.function} ${call.service} ${call.action}`);
  expect(calls).toEqual(
    expect.arrayContaining([
      "ingest s3 GetObject",
      "ingest dynamodb PutItem",
      "audio-worker ssm GetParameters",
      "audio-worker s3 PutObject",
      "outbox events PutEvents",
    ]),
  );
  expect(stack.calls()).toContainEqual(
    expect.objectContaining({ function: "audio-worker", action: "GetObject", responseBytes: voiceNote.length }),
  );

  const metricLine = stack.logs("audio-worker").match(/.*CloudWatchMetrics.*/)[0];
  expect(JSON.parse(metricLine)).toMatchObject({
    stage: "local",
    _aws: { CloudWatchMetrics: [{ Namespace: "mediabus", Dimensions: [["stage", "model"]] }] },
  });

  const { Parameter } = await stack.ssm.send(new GetParameterCommand({ Name: "/mediabus/local/stack" }));
  expect(stack).toMatchObject(JSON.parse(Parameter.Value));
});

test("stopping fails if a handler went beyond its role, or logged a key", async () => {
  const stack = await startTestStack({
    functionEnv: { api: { MEDIABUS_TASKS_TABLE: "mediabus-local-slots" } },
    // The logger's service name stands in for a key, since every line has it.
    keys: { ANTHROPIC_API_KEY: "mediabus" },
  });
  await stack.invoke("api", { operation: "get_task", arguments: { taskId: "0".repeat(32) } }).catch(() => {});
  await stack.upload("uploads/junk", "\x01\x02\x03");
  await stack.nextEvent();
  await expect(stack.stop()).rejects.toThrow(
    /role of api does not allow dynamodb:GetItem on \S+table\/mediabus-local-slots.*ANTHROPIC_API_KEY appears/s,
  );
});

describe("the permissions that a call needs", () => {
  const needs = (request) => describeCall("any", request).permissions.map(({ action }) => action);
  const table = { TableName: "t" };

  test.for([
    [{ method: "GET", path: "/b/k?versionId=1" }, ["s3:GetObjectVersion"]],
    [{ method: "HEAD", path: "/b/k", status: 404 }, ["s3:GetObject", "s3:ListBucket"]],
    [{ method: "PUT", path: "/b/k", copySource: "a/k?versionId=1" }, ["s3:PutObject", "s3:GetObjectVersion"]],
    [{ method: "GET", path: "/b/?list-type=2" }, ["s3:ListBucket"]],
    [{ method: "DELETE", path: "/b/k?uploadId=1" }, ["s3:AbortMultipartUpload"]],
    [{ service: "sqs", target: "x.SendMessageBatch", input: { QueueUrl: "q" } }, ["sqs:SendMessage"]],
    [
      {
        service: "dynamodb",
        target: "x.TransactWriteItems",
        input: { TransactItems: [{ Put: table }, { ConditionCheck: table }] },
      },
      ["dynamodb:PutItem", "dynamodb:ConditionCheckItem"],
    ],
  ])("follow AWS's rules: %j", ([request, expected]) => {
    expect(needs({ service: "s3", ...request })).toEqual(expected);
  });

  test("on an index are not met by a grant on its table", () => {
    const query = { service: "dynamodb", target: "x.Query", input: { ...table, IndexName: "due" } };
    const grants = { "dynamodb:Query": ["arn:aws:dynamodb:us-east-1:000000000000:table/t"] };
    expect(allows(grants, describeCall("any", query).permissions[0])).toBe(false);
  });
});
