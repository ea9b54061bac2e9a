import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import validateAsl from "asl-validator";
import { describe, expect, test } from "vitest";
import { blueprintOf } from "./harness/blueprint.ts";
import { generatedFiles, localDeployment } from "./harness/generated-files.ts";
import { deployUnderMocks } from "./harness/graph.ts";
import { repository } from "./harness/platform.ts";

const graph = await deployUnderMocks(localDeployment);
const functions = graph.all("Function");
const functionNamed = (name) => functions.find((candidate) => candidate.name === name);
const queueMappings = graph.all("EventSourceMapping").filter(({ eventSourceArn }) => eventSourceArn.includes(":sqs:"));

describe("the local stack", () => {
  test.for(generatedFiles(graph))("is generated from today's infra/ (%#)", ({ path, text }) => {
    expect(readFileSync(path, "utf8"), "Run `npm run generate:stack`").toBe(text);
  });

  test("cannot silently go without a new kind of resource", () => {
    const added = { type: "aws:kinesis/stream:Stream" };
    expect(() => blueprintOf([...graph.resources, added])).toThrow("neither creates nor ignores aws:kinesis");
  });
});

describe("functions", () => {
  test("fit a new account's quotas", () => {
    expect(functions).toHaveLength(13);
    expect(Math.max(...functions.map(({ memorySize }) => memorySize))).toBeLessThanOrEqual(3008);
    expect(functions.filter((lambda) => "reservedConcurrentExecutions" in lambda)).toEqual([]);
    // What a flood of one kind can keep busy.
    const fleet = queueMappings.filter(({ id }) => /^(Ingest|Download|AudioWorker)Source$/.test(id));
    expect(fleet).toHaveLength(3);
    expect(fleet.reduce((sum, { scalingConfig }) => sum + scalingConfig.maximumConcurrency, 0)).toBeLessThan(10);
  });

  test("that are zips hold a bundle that the deployment built, and the config", () => {
    const zips = functions.filter(({ code }) => code);
    expect(zips).toHaveLength(9);
    for (const { code, runtime } of zips) {
      expect(runtime).toBe("nodejs24.x");
      expect(existsSync(join(repository, code.assets["."].path, "index.mjs")), code.assets["."].path).toBe(true);
      expect(JSON.parse(code.assets["config.json"].text)).toEqual(graph.imageConfig);
    }
  });

  test("that are workers share one image, built from the real Dockerfile and named by its digest", () => {
    const image = graph.get("WorkerImage");
    expect(graph.images[0].dockerfile).toContain("COPY --chmod=755 dist/handlers/worker");
    expect(image).toMatchObject({ platforms: ["linux/amd64"], push: true });
    const ref = `${graph.get("WorkerRepository").repositoryUrl}:cache`;
    expect(image).toMatchObject({
      cacheFrom: [{ registry: { ref } }],
      cacheTo: [{ registry: { ref, imageManifest: true, ociMediaTypes: true, mode: "max" } }],
    });
    const imageUri = `${graph.get("WorkerRepository").repositoryUrl}@${image.digest}`;
    for (const id of ["ImageWorker", "AudioWorker", "VideoWorker"]) {
      expect(graph.get(id)).toMatchObject({ packageType: "Image", architectures: ["x86_64"], imageUri });
    }
  });

  test("keep their logs for a limited time", () => {
    const kept = graph.all("LogGroup").filter(({ retentionInDays }) => retentionInDays > 0);
    expect(kept.map(({ name }) => name).sort()).toEqual(functions.map(({ name }) => `/aws/lambda/${name}`).sort());
  });

  test("that a queue feeds may queue their own work again without being cut off as a loop", () => {
    const allowed = graph.all("FunctionRecursionConfig").filter(({ recursiveLoop }) => recursiveLoop === "Allow");
    expect(allowed.map(({ functionName }) => functionName)).toEqual(
      expect.arrayContaining(queueMappings.map(({ functionName }) => functionName)),
    );
  });
});

describe("work", () => {
  test("starts from objects made under uploads/ and messages/, and from nothing else", () => {
    const [notification, ...others] = graph.all("BucketNotification");
    expect(others).toEqual([]);
    expect(notification.bucket).toBe(graph.outputs.inboxBucket);
    const delivery = { events: ["s3:ObjectCreated:*"], queueArn: graph.get("UploadsQueue").arn };
    expect(notification.queues).toMatchObject([
      { ...delivery, filterPrefix: "uploads/" },
      { ...delivery, filterPrefix: "messages/" },
    ]);
  });

  test.for(graph.all("Queue"))("in $id has a consumer, and stays hidden for as long as that may run", (queue) => {
    const mapping = queueMappings.find(({ eventSourceArn }) => eventSourceArn === queue.arn);
    expect(mapping.functionResponseTypes).toEqual(["ReportBatchItemFailures"]);
    expect(queue.visibilityTimeoutSeconds).toBeGreaterThan(functionNamed(mapping.functionName).timeout);
  });

  test("that keeps failing goes to the dead-letter queue", () => {
    const deadLetters = graph.get("DeadLettersQueue");
    const policies = graph
      .all("Queue")
      .flatMap((queue) =>
        queue === deadLetters || queue.name.endsWith("deliveries") ? [] : JSON.parse(queue.redrivePolicy),
      );
    expect(policies).toEqual(Array(6).fill({ deadLetterTargetArn: deadLetters.arn, maxReceiveCount: 5 }));
  });

  test.for(["MessagesTable", "MusicTasksTable"])("owed by %s reaches the outbox, past any poison record", (id) => {
    const mapping = graph
      .all("EventSourceMapping")
      .find(({ eventSourceArn }) => eventSourceArn === graph.get(id).streamArn);
    expect(mapping).toMatchObject({
      functionName: graph.get("Outbox").name,
      startingPosition: "TRIM_HORIZON",
      bisectBatchOnFunctionError: true,
      maximumRetryAttempts: expect.any(Number),
      maximumRecordAgeInSeconds: expect.any(Number),
    });
  });

  test("is swept each minute, and whenever an execution ends badly", () => {
    const rules = graph
      .all("EventTarget")
      .flatMap(({ rule, arn }) =>
        arn === graph.get("Sweeper").arn ? graph.all("EventRule").filter(({ name }) => name === rule) : [],
      );
    expect(
      rules.map(({ scheduleExpression, eventPattern }) => scheduleExpression ?? JSON.parse(eventPattern).detail),
    ).toEqual([
      { stateMachineArn: [graph.outputs.stateMachineArn], status: ["FAILED", "TIMED_OUT", "ABORTED"] },
      "rate(1 minute)",
    ]);
  });
});

describe("the music state machine", () => {
  const definition = JSON.parse(graph.get("Music").definition);

  test("is valid ASL, whose tasks wait longer than the step function may run", () => {
    expect(validateAsl(definition).errors).toEqual([]);
    const tasks = Object.values(definition.States).filter(({ Type }) => Type === "Task");
    expect(new Set(tasks.map(({ Resource }) => Resource))).toEqual(new Set([graph.get("MusicStep").arn]));
    for (const task of tasks) expect(task.TimeoutSeconds).toBeGreaterThan(graph.get("MusicStep").timeout);
  });

  test("has the ARN that the functions were told ahead of it", () => {
    expect(graph.get("Outbox").environment.variables.MEDIABUS_STATE_MACHINE_ARN).toBe(graph.get("Music").arn);
  });
});

describe("operators", () => {
  const alarms = graph.all("MetricAlarm");

  test("are alerted to dead letters, overdue events, failing providers and the age of every queue of work", () => {
    const watched = alarms.map(({ metricName, dimensions }) => `${metricName} ${Object.values(dimensions)}`);
    expect(watched).toEqual(
      expect.arrayContaining([
        ...["DeadLetters local", "OverdueEvents local", "ProviderFailures local"],
        `Errors ${graph.get("DeadLetter").name}`,
        ...graph
          .all("Queue")
          .filter(({ redrivePolicy }) => redrivePolicy)
          .map(({ name }) => `ApproximateAgeOfOldestMessage ${name}`),
      ]),
    );
  });

  test.for(alarms)("hear of $name, and are told what to do", ({ name, alarmActions, alarmDescription }) => {
    expect(alarmActions).toEqual([graph.outputs.alarmTopicArn]);
    expect(alarmDescription).toMatch(/\b(read|run|set) /i);
    expect(alarmDescription).not.toMatch(/`(mediabus|sst) (?![^`]*--stage local`)/);
    expect(alarmDescription.length).toBeLessThanOrEqual(1024);
    expect(readFileSync(join(repository, "docs/operations.md"), "utf8")).toContain(name.replace("mediabus-local-", ""));
  });

  test("have one dashboard, with every alarm, queue and function on it", () => {
    const [{ dashboardBody }, ...others] = graph.all("Dashboard");
    expect(others).toEqual([]);
    for (const { name } of [...alarms, ...graph.all("Queue"), ...functions])
      expect(dashboardBody).toContain(`${name}"`);
  });

  test("can find the stack by its stage", () => {
    const { name, value } = graph.get("Coordinates");
    expect(name).toBe("/mediabus/local/stack");
    expect(Object.keys(JSON.parse(value.secret))).toHaveLength(9);
    expect(graph.outputs).toMatchObject(JSON.parse(value.secret));
  });

  test("find every output explained", () => {
    const page = readFileSync(join(repository, "docs/deploy.md"), "utf8");
    expect(Object.keys(graph.outputs).filter((output) => !page.includes(`\`${output}\``))).toEqual([]);
  });

  test("can remove a stage other than production without a trace", () => {
    expect(
      graph.resources.filter(({ retained, deletionProtectionEnabled }) => retained || deletionProtectionEnabled),
    ).toEqual([]);
    expect(graph.all("Bucket").map(({ forceDestroy }) => forceDestroy)).toEqual([true, true]);
  });
});
