import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  DeleteFunctionConcurrencyCommand,
  ListEventSourceMappingsCommand,
  PutFunctionConcurrencyCommand,
  UpdateEventSourceMappingCommand,
} from "@aws-sdk/client-lambda";
import { ListQueuesCommand } from "@aws-sdk/client-sqs";
import { kinds } from "@mediabus/core/kind";
import { ensureTools } from "@mediabus/runtime/tools";
import { printProgress } from "@mediabus/toolchain/progress";
import { afterAll, afterEach, describe, expect, onTestFinished, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { pdfOf, scanned } from "../support/documents/pdf.ts";
import { fixture } from "../support/fixtures.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { fullName } from "../support/stack/recording.ts";
import { startTestStack } from "../support/stack.ts";
import { vendorReplies } from "../support/vendor-replies.ts";
import { startVendorServer, type VendorReply } from "../support/vendor-server.ts";

await ensureTools({ needs: ["picture"], progress: printProgress });
const vendor = await startVendorServer();
afterAll(vendor.stop);
const stack = await startTestStack({
  config: { models: { providers: { groq: { baseUrl: vendor.url } } } },
  keys: { GROQ_API_KEY: "gsk-not-real" },
});
afterAll(stack.stop);

/** What Lambda answers for a path that ends so, where the emulator has no such state. The rest is passed on to it. */
let lambdaAnswers: Record<string, VendorReply> = {};
afterEach(() => {
  lambdaAnswers = {};
});
const lambda = await startVendorServer(async ({ method, path, query, headers, body }) => {
  const [, answer] = Object.entries(lambdaAnswers).find(([end]) => path.replace(/\/$/, "").endsWith(end)) ?? [];
  if (answer) return answer;
  const request = { method, headers: { authorization: headers.authorization }, body: body.length ? body : undefined };
  const response = await fetch(`${stack.endpoint}${path}?${new URLSearchParams(query)}`, request);
  return { status: response.status, headers: Object.fromEntries(response.headers), body: await response.bytes() };
});
afterAll(lambda.stop);

const refusal = (status, name) => ({ status, headers: { "x-amzn-errortype": name }, json: { message: "Refused." } });
const quota = (total, free = total) => ({
  "account-settings": { json: { AccountLimit: { ConcurrentExecutions: total, UnreservedConcurrentExecutions: free } } },
});

const prints = (...values) => values.map((value) => `echo '${JSON.stringify(value)}'`).join("; ");
const builder = (Name, Driver, Status) => ({ Name, Driver, Nodes: [{ Status }] });
const builtIn = builder("default", "docker", "running");
const engine = { Version: "28.2.2", Os: "linux", Arch: "amd64" };
const goodDocker = { version: prints(engine), buildx: prints(builtIn, builder("ours", "docker-container", "running")) };

/** `docker` gives the shell for each subcommand of a stand-in, which is all that is on PATH. */
function startDoctor(flags: string[], { docker = goodDocker, env = {}, config = "{}" } = {}) {
  const cwd = scratchFolder();
  const cases = Object.entries(docker ?? {}).map(([name, script]) => `${name}) ${script};;`);
  if (docker) writeFileSync(join(cwd, "docker"), `#!/bin/sh\ncase $1 in ${cases.join(" ")} esac\n`, { mode: 0o755 });
  writeFileSync(join(cwd, "mediabus.config.json5"), config);
  const endpoints = { AWS_ENDPOINT_URL: stack.endpoint, AWS_ENDPOINT_URL_LAMBDA: lambda.url };
  return startCli(["doctor", ...flags], { cwd, env: { PATH: cwd, ...endpoints, ...env } });
}

/** Gives each step's check as one line, to match. */
async function doctor(flags: string[], place?) {
  const { code, json, stderr } = await startDoctor([...flags, "--json"], place).ended;
  const { checks, ...report } = json();
  expect(checks, stderr).toBeDefined();
  expect(code).toBe(report.ok ? 0 : 1);
  const lines = checks.map(({ step, outcome, found, fix = "" }) => [step, `${outcome}: ${found} ${fix}`]);
  return { ...report, steps: Object.fromEntries(lines) };
}

const watchQueues = async () =>
  (await stack.sqs.send(new ListQueuesCommand({ QueueNamePrefix: "mediabus-watch" }))).QueueUrls ?? [];

describe("doctor, before a deployment", () => {
  const flags = ["--stage", "bot/dev/Media"];

  test("finds nothing in the way, and gives the command to deploy", async () => {
    lambdaAnswers = quota(1000);

    const { code, stdout } = await startDoctor(flags).ended;

    expect(stdout.match(/^\w+(?= {2})/gm)).toEqual([...Array(6).fill("ok"), "skipped"]);
    expect(stdout).toMatch(/\nDeploy it with: npx sst deploy --stage dev\n$/);
    expect(code).toBe(0);
  });

  test("warns of a new account's quotas and an Arm machine, but not of a builder that the deployment will start", async () => {
    lambdaAnswers = quota(10);
    const buildx = prints(builtIn, builder("old", "docker-container", "stopped"));

    const report = await doctor(flags, { docker: { version: prints({ ...engine, Arch: "arm64" }), buildx } });

    expect(report).toMatchObject({ ok: true, deployed: false });
    expect(report.steps.docker).toMatch(/^warning: .*emulation/);
    expect(report.steps["image builder"]).toMatch(/^ok: .*a deployment will start one/);
    expect(report.steps["lambda concurrency"]).toMatch(/^warning: 10 .*Service Quotas/);
    expect(report.steps["lambda memory"]).toMatch(/^warning: .*maxMemory/);
  });

  test("names all that is wrong at once: the config, no Docker and no credentials", async () => {
    const env = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };

    const { ok, steps } = await doctor(flags, { docker: null, env, config: "{tools:{media:{audio:{maxBytes:-1}}}}" });

    expect(ok).toBe(false);
    expect(steps).toEqual({
      config: expect.stringMatching(/^failed: .*maxBytes/s),
      docker: expect.stringMatching(/^failed: .*Install Docker/),
      credentials: expect.stringMatching(/^failed: .*aws sso login/),
    });
  });

  test("tells credentials that AWS refuses from those that may not read the quotas", async () => {
    const docker = { version: "echo 'Cannot connect to the Docker daemon' >&2; exit 1" };
    lambdaAnswers = { "account-settings": refusal(403, "UnrecognizedClientException") };
    const refused = await doctor(flags, { docker });
    lambdaAnswers = { "account-settings": refusal(403, "AccessDeniedException") };
    const denied = await doctor(flags);

    expect(refused.steps.credentials).toMatch(/^failed: .*aws sso login/);
    expect(refused.steps.docker).toMatch(/^failed: Cannot connect .*Start Docker/);
    expect(denied.steps.credentials).toMatch(/^ok: .*us-east-1/);
    expect(denied.steps["lambda quotas"]).toMatch(/^warning: .*lambda:GetAccountSettings/);
  });
});

describe("doctor, on a stack that works", () => {
  const flags = ["--stage", "local"];

  test("has each sample read and hears an event, also with no Docker", { timeout: 180_000 }, async () => {
    vendor.next(vendorReplies.openAiTranscription("Bring the blue umbrella."));

    const { steps, ...report } = await doctor(flags, { docker: null });

    expect(report).toEqual({ stage: "local", deployed: true, ok: true });
    expect(steps).toMatchObject({
      docker: expect.stringMatching(/^warning/),
      api: expect.stringMatching(/^ok/),
      "voice note": expect.stringMatching(/^ok: Read by groq/),
      // Without PP-OCR, that is the one warning.
      picture: expect.stringMatching(/^ok: Read by picture|^warning: Read by picture in [\d.]+ s\. PP-OCR/),
      document: expect.stringMatching(/^ok: Read by document/),
      events: expect.stringMatching(/^ok/),
    });
    expect(await watchQueues()).toEqual([]);
  });

  test("finds a key that has gone bad, behind a stored reading and a fallback", { timeout: 180_000 }, async () => {
    vendor.next({ status: 401, json: { error: { message: "Invalid API Key" } } });

    const { steps } = await doctor(flags);

    expect(steps["voice note"]).toMatch(/^warning: Read by parakeet .*groq.* failed: auth.*sst secret set NAME/);
  });
});

test("a worker loads only its own kind's models", { timeout: 180_000 }, async () => {
  // Beside doctor's samples, the files that call on more than one engine.
  const files = { film: readFileSync(await fixture("video.mp4")), scan: pdfOf([await scanned(["Pay by Friday"])]) };
  for (const [name, file] of Object.entries(files)) await stack.upload(`uploads/${name}`, file);
  for (const name of Object.keys(files)) {
    await stack.nextEvent(({ detail }) => detail.input.key === `uploads/${name}`, { timeoutMs: 150_000 });
  }

  const { whisperModelPath, parakeetModelPath, captionModelPath, tesseractPath, ocrModelsPath } = stack.tools;
  const models = {
    speech: [whisperModelPath, parakeetModelPath],
    caption: [captionModelPath],
    ocr: [tesseractPath, ocrModelsPath],
  };
  const loadedBy = (kind) => {
    const words = stack.programs(`${kind}-worker`).flat();
    return Object.keys(models).filter((use) => models[use].some((path) => words.some((word) => word.startsWith(path))));
  };
  expect(Object.fromEntries(kinds.map((kind) => [kind, loadedBy(kind)]))).toEqual({
    image: ["caption", "ocr"],
    audio: ["speech"],
    video: [],
    document: ["ocr"],
  });
});

describe("doctor, on a broken stack", () => {
  const flags = ["--stage", "local", "--timeout", "5"];

  async function disableTriggers(name: string) {
    const listing = new ListEventSourceMappingsCommand({ FunctionName: fullName(name) });
    const { EventSourceMappings } = await stack.lambda.send(listing);
    const setAll = async (Enabled) => {
      for (const { UUID } of EventSourceMappings) {
        await stack.lambda.send(new UpdateEventSourceMappingCommand({ UUID, Enabled }));
      }
    };
    await setAll(false);
    onTestFinished(() => setAll(true));
    return EventSourceMappings[0].UUID;
  }

  test.for([
    [refusal(403, "AccessDeniedException"), /^failed: .*uploaderPolicy/],
    [{ headers: { "x-amz-function-error": "Unhandled" }, json: {} }, /^failed: .*crashed.*logs tail \S+-local-api/],
  ])("stops at an api function that does not answer (%#)", async ([invocations, line]) => {
    lambdaAnswers = { invocations };

    const { steps } = await doctor(flags);

    expect(Object.entries(steps).at(-1)).toEqual(["api", expect.stringMatching(line)]);
  });

  test("names each worker that is stuck and the outbox, and why", async () => {
    const trigger = await disableTriggers("audio-worker");
    for (const name of ["image-worker", "outbox"]) await disableTriggers(name);
    lambdaAnswers = { "image-worker/configuration": { json: { State: "Inactive", StateReason: "It is idle." } } };
    const FunctionName = fullName("document-worker");
    await stack.lambda.send(new PutFunctionConcurrencyCommand({ FunctionName, ReservedConcurrentExecutions: 0 }));
    onTestFinished(async () => void (await stack.lambda.send(new DeleteFunctionConcurrencyCommand({ FunctionName }))));

    const { ok, steps } = await doctor(flags);

    expect(ok).toBe(false);
    expect(steps["audio-worker"]).toMatch(new RegExp(`^failed: .*not read in 5 s.*--uuid ${trigger} --enabled`));
    expect(steps["image-worker"]).toMatch(/^failed: .*is Inactive\. It is idle\..*Try again/);
    expect(steps["document-worker"]).toMatch(/^failed: .*delete-function-concurrency/);
    expect(steps.outbox).toMatch(/^failed: No event came .*disabled/);
    expect(await watchQueues()).toEqual([]);
  });

  test("names ingest alone when uploads do not reach it", async () => {
    await disableTriggers("ingest");

    const { code, stdout } = await startDoctor(flags).ended;

    expect(stdout).toMatch(
      /\nfailed +ingest +An upload did not become a message.*\n.*--enabled\n\nFailed: ingest\.\n$/,
    );
    expect(code).toBe(1);
  });
});
