// Each release's own sst.config.ts is executed beside today's, and the two graphs are compared as Pulumi would.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { DeleteMessageCommand, ReceiveMessageCommand } from "@aws-sdk/client-sqs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { deployUnderMocks, runApp } from "./infra/harness/graph.ts";
import { englishNote } from "./support/cli.ts";
import { invokeBundle } from "./support/invoke-bundle.ts";
import { bundleReleased, hasReleases, releases, unpackRelease } from "./support/releases.ts";
import { startTestStack } from "./support/stack.ts";

const deployment = { stage: "production", secrets: { OPENAI_API_KEY: "planted" } };

/** What the AWS provider changes on a resource that stays. A change to anything else counts as a replacement. */
const changedInPlace = {
  BucketLifecycleConfiguration: ["rules"],
  Dashboard: ["dashboardBody"],
  EventSourceMapping: ["scalingConfig"],
  Function: ["code", "description", "environment", "ephemeralStorage", "memorySize", "tags", "timeout"],
  Image: ["buildArgs", "cacheFrom", "cacheTo", "context", "dockerfile"],
  LifecyclePolicy: ["policy"],
  MetricAlarm: ["alarmDescription"],
  RolePolicy: ["policy"],
  StateMachine: ["definition"],
  Table: ["attributes", "globalSecondaryIndexes"],
};

function replacingChanges(before, after) {
  const inPlace = ["pulumi", ...(changedInPlace[before.type.split(":").at(-1)] ?? [])];
  const changed = Object.keys({ ...before, ...after }).filter(
    (key) => !inPlace.includes(key) && !isDeepStrictEqual(before[key], after[key]),
  );
  // SST draws a name anew on each run, and has Pulumi keep the first.
  const keepsName = after.pulumi.ignoreChanges.some((key) => /^(name|bucket)$/.test(key));
  if (!keepsName && before.pulumi.askedName !== after.pulumi.askedName) changed.push("its name");
  return changed.map((key) => `${before.id}: ${key}`);
}

async function deployRelease(release: string, folder: string) {
  unpackRelease(release, folder);
  // Its launcher would install packages and build the handlers, and the graph depends on neither.
  const runNode = `import { execFileSync } from "node:child_process";
    execFileSync(process.execPath, process.argv.slice(3), { stdio: "inherit" });`;
  writeFileSync(join(folder, "packages/local/src/launcher/develop.js"), runNode);
  writeFileSync(join(folder, "packages/local/src/build/main.js"), "");
  const printDeployment = `import "../../../runtime/src/print-deployment.ts";`;
  writeFileSync(join(folder, "packages/local/src/launcher/deployment.js"), printDeployment);
  for (const built of ["document-parser", "handlers/worker"])
    mkdirSync(join(folder, "dist", built), { recursive: true });
  return await runApp(folder, deployment);
}

describe.skipIf(!hasReleases)("an upgrade, in a clone that has the releases,", () => {
  const folders = releases.map(() => mkdtempSync(join(tmpdir(), "mediabus-release-")));
  let [today, graphs, stack] = [];
  beforeAll(async () => {
    [stack, today, ...graphs] = await Promise.all([
      // A release's ingest takes the uploads, in place of today's.
      startTestStack({
        adjust(plan) {
          plan.mappings = plan.mappings.filter(({ FunctionName }) => !FunctionName.endsWith("ingest"));
        },
      }),
      deployUnderMocks(deployment),
      ...releases.map((release, index) => deployRelease(release, folders[index])),
    ]);
  });
  afterAll(() => stack?.stop());
  afterAll(() => folders.forEach((folder) => void rmSync(folder, { recursive: true })));

  const successorOf = ({ pulumi }) => today.resources.find((resource) => resource.pulumi.identity === pulumi.identity);

  describe.for(releases.map((release, index) => ({ release, index })))("from $release", ({ index }) => {
    test("deletes nothing but the alarm that could not fire", () => {
      const deleted = graphs[index].resources.filter((resource) => !successorOf(resource));
      expect(deleted.map(({ type, id }) => `${type} ${id}`)).toEqual(
        index < 2 ? ["aws:cloudwatch/metricAlarm:MetricAlarm DeadLettersQueueAgeAlarm"] : [],
      );
    });

    test("replaces nothing", () => {
      const kept = graphs[index].resources.filter(successorOf);
      expect(kept.flatMap((before) => replacingChanges(before, successorOf(before)))).toEqual([]);
    });

    test("rebuilds no index, and changes no function until its table has the new ones", () => {
      for (const before of graphs[index].all("Table")) {
        const after = successorOf(before);
        expect(after.attributes).toEqual(expect.arrayContaining(before.attributes));
        expect(after.globalSecondaryIndexes ?? []).toEqual(expect.arrayContaining(before.globalSecondaryIndexes ?? []));
        for (const { pulumi } of today.all("Function")) expect(pulumi.dependsOn).toContain(after.id);
      }
    });

    test("keeps the SSM parameter and every output", () => {
      const coordinatesOf = (graph) => JSON.parse(graph.get("Coordinates").value.secret);
      expect(today.get("Coordinates").name).toBe("/mediabus/production/stack");
      expect(coordinatesOf(today)).toMatchObject(coordinatesOf(graphs[index]));

      const { uploaderPolicy, subscriberPolicy, ...names } = graphs[index].outputs;
      expect(today.outputs).toMatchObject(names);
      const grantsOf = (policy) =>
        JSON.parse(policy).Statement.flatMap(({ Action, Resource }) =>
          Action.flatMap((action) => Resource.map((resource) => `${action} ${resource}`)),
        );
      for (const [name, policy] of Object.entries({ uploaderPolicy, subscriberPolicy })) {
        expect(grantsOf(today.outputs[name])).toEqual(expect.arrayContaining(grantsOf(policy)));
      }
    });

    test("ends a message that the release's ingest stored and queued", async () => {
      const ingest = await bundleReleased(folders[index], "packages/functions/src/handlers/ingest.ts");
      const key = `uploads/${releases[index]}.ogg`;
      await stack.upload(key, readFileSync(englishNote));
      const QueueUrl = stack.queueUrls.uploads;
      const { Body, MessageId, ReceiptHandle } = await stack.waitFor("the upload's notification", async () => {
        const { Messages = [] } = await stack.sqs.send(new ReceiveMessageCommand({ QueueUrl }));
        return Messages.find(({ Body }) => Body.includes(releases[index]));
      });

      const config = join(folders[index], "deployed-config.json");
      const packed = graphs[index].get("Ingest").code.assets?.["config.json"];
      writeFileSync(config, packed?.text ?? readFileSync(join(folders[index], "dist/config.json")));
      const env = { ...stack.environmentOf("ingest"), MEDIABUS_CONFIG_PATH: config };
      const answer = await invokeBundle(ingest, { Records: [{ body: Body, messageId: MessageId }] }, env);
      await stack.sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));

      expect(answer).toEqual({ batchItemFailures: [] });
      const { detail } = await stack.nextEvent((event) => event.detail.input.key === key);
      expect(detail).toMatchObject({ transcript: expect.stringMatching(/market/i), attachments: [{ outcome: "ok" }] });
    });
  });

  // DynamoDB builds one index of a table at a time. The provider asks for each in turn, and waits for it.
  test("adds one index to a table at most, but two to Messages from the first release", () => {
    const countOf = (table) => table.globalSecondaryIndexes?.length ?? 0;
    const crowded = graphs.map((graph) =>
      graph.all("Table").flatMap((table) => {
        const added = countOf(successorOf(table)) - countOf(table);
        return added > 1 ? `${table.id} ${added}` : [];
      }),
    );
    expect(crowded).toEqual([["MessagesTable 2"], [], []]);
  });

  test("would be seen to replace a table with another key, or a function with another name", () => {
    const [table, api] = [today.get("JobsTable"), today.get("Api")];
    expect(replacingChanges(table, { ...table, rangeKey: "part" })).toEqual(["JobsTable: rangeKey"]);
    expect(replacingChanges(api, { ...api, pulumi: { ...api.pulumi, askedName: "api" } })).toEqual(["Api: its name"]);
  });
});
