import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InvokeCommand } from "@aws-sdk/client-lambda";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { engineSettingsOf } from "@mediabus/core/catalog";
import { kinds } from "@mediabus/core/kind";
import { clientsFor } from "@mediabus/local/stack/clients";
import { limitConcurrency } from "@mediabus/local/stack/plan";
import type { Plan } from "@mediabus/local/stack/provision";
import { startStack } from "@mediabus/local/stack/start";
import { catalog } from "@mediabus/runtime/catalog";
import { ensureTools } from "@mediabus/runtime/tools";
import { parseConfig } from "./config.ts";
import { fullName, recorderEnv, recordingIn, violationsIn } from "./stack/recording.ts";
import { subscribe } from "./stack/subscriber.ts";

interface TestStackOptions {
  /** What a user would write in mediabus.config.json5, as text or as an object. */
  config?: object | string;
  keys?: Record<string, string>;
  /** Added to the environment of every handler. */
  env?: Record<string, string>;
  /** Added to the environment of single functions, by name. */
  functionEnv?: Record<string, Record<string, string>>;
  workerConcurrency?: number;
  leaseSeconds?: number;
  /** Multiplies the state machine's waits and retry intervals. */
  waitScale?: number;
  visibilitySeconds?: number;
  /** With `false` nothing invokes a handler but the state machine and the test. */
  triggers?: boolean;
  adjust?: (plan: Plan) => void;
}

const shownLogLines = 80;

/**
 * The local stack with the real handler bundles, stock SDK clients and a subscriber.
 * Stopping it throws if a handler made a call that its role on AWS forbids, or logged a key.
 */
export async function startTestStack(options: TestStackOptions = {}) {
  const { config: given = {}, keys = {}, env, leaseSeconds, waitScale = 1 } = options;
  const { config } = parseConfig(typeof given === "string" ? given : JSON.stringify(given));
  const engines = engineSettingsOf(config, catalog);
  const tools = await ensureTools({
    needs: ["ffmpeg", "speech", "emulator"],
    settings: engines,
    progress: console.error,
  });
  const extraEnv = { ...(leaseSeconds && { MEDIABUS_LEASE_SECONDS: String(leaseSeconds) }), ...env };

  let plan: Plan;
  const stack = await startStack({
    config,
    catalog,
    keys,
    tools,
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    extraEnv: { ...recorderEnv, SFN_WAIT_SCALE: String(waitScale), ...extraEnv },
    adjust(planned) {
      plan = planned;
      applyOptions(plan, options);
    },
  });
  const clients = clientsFor(stack.endpoint);
  const recording = recordingIn(stack.directory);
  const subscriber = await subscribe(clients, stack.busName);
  const settings = plan.functions[0].environment;
  const handedOut = new Set();
  const withLogs = (message) =>
    new Error(`${message}\nThe handlers' logs end with:\n${lastLines(recording.logs(), shownLogLines)}`);

  async function waitFor(description, check, { timeoutMs = 45_000 } = {}) {
    const deadline = Date.now() + timeoutMs;
    for (; Date.now() < deadline; await sleep(20)) {
      const found = await check();
      if (found) return found;
    }
    const seen = subscriber.events.map((event) => event["detail-type"]).slice(-20);
    throw withLogs(`Waited ${timeoutMs} ms for ${description}. The last events were: ${seen.join(", ") || "none"}.`);
  }

  let stopped: Promise<void>;
  async function stopAndCheck() {
    let violations: string[];
    try {
      await subscriber.stop();
      violations = violationsIn(recording, plan);
    } finally {
      await stack.stop();
    }
    if (violations.length > 0) throw new Error(violations.join("\n"));
  }
  function stop() {
    stopped ??= stopAndCheck();
    return stopped;
  }

  return {
    ...stack,
    ...clients,
    ...recording,
    config,
    tools,
    queueUrls: {
      uploads: settings.MEDIABUS_UPLOADS_QUEUE_URL,
      downloads: settings.MEDIABUS_DOWNLOADS_QUEUE_URL,
      image: settings.MEDIABUS_IMAGE_QUEUE_URL,
      audio: settings.MEDIABUS_AUDIO_QUEUE_URL,
      video: settings.MEDIABUS_VIDEO_QUEUE_URL,
      document: settings.MEDIABUS_DOCUMENT_QUEUE_URL,
      deadLetters: new URL(fullName("dead-letters"), settings.MEDIABUS_UPLOADS_QUEUE_URL).href,
    },
    tables: {
      messages: settings.MEDIABUS_MESSAGES_TABLE,
      jobs: settings.MEDIABUS_JOBS_TABLE,
      memos: settings.MEDIABUS_MEMOS_TABLE,
      tasks: settings.MEDIABUS_TASKS_TABLE,
      usage: settings.MEDIABUS_USAGE_TABLE,
    },
    /** Every EventBridge envelope so far, repeats included. */
    events: subscriber.events,
    waitFor,

    /** The first event, of that detail type or passing that test, that no earlier call has been given. */
    nextEvent(wanted: string | ((event) => boolean) = () => true, patience?: { timeoutMs: number }) {
      const matches = typeof wanted === "string" ? (event) => event["detail-type"] === wanted : wanted;
      const take = () => {
        const event = subscriber.events.find((event) => !handedOut.has(event) && matches(event));
        handedOut.add(event);
        return event;
      };
      return waitFor(`an event that matches ${wanted}`, take, patience);
    },

    /** Puts an object in the inbox, and gives its version. */
    async upload(Key, Body, Metadata?) {
      return (await clients.s3.send(new PutObjectCommand({ Bucket: stack.inboxBucket, Key, Body, Metadata })))
        .VersionId;
    },

    async invoke(name, payload = {}) {
      const request = { FunctionName: fullName(name), Payload: JSON.stringify(payload) };
      const { Payload, FunctionError } = await clients.lambda.send(new InvokeCommand(request));
      const answer = Payload?.transformToString();
      if (FunctionError) throw withLogs(`${name} failed: ${answer}`);
      return JSON.parse(answer || "null");
    },

    /** All that a function's handler needs to run outside the emulator, unrecorded. */
    environmentOf(name) {
      const { NODE_OPTIONS: _recorder, ...inherited } = stack.environment;
      const { environment } = plan.functions.find((planned) => planned.name === fullName(name));
      const MEDIABUS_CONFIG_PATH = join(stack.directory, "config.json");
      if (!existsSync(MEDIABUS_CONFIG_PATH)) writeFileSync(MEDIABUS_CONFIG_PATH, JSON.stringify(config));
      return { ...inherited, ...environment, MEDIABUS_CONFIG_PATH };
    },

    stop,
    [Symbol.asyncDispose]: stop,
  };
}

export type TestStack = Awaited<ReturnType<typeof startTestStack>>;

function applyOptions(plan: Plan, options: TestStackOptions) {
  const { functionEnv = {}, workerConcurrency = 2, visibilitySeconds, triggers = true, adjust } = options;
  for (const [name, env] of Object.entries(functionEnv)) {
    Object.assign(plan.functions.find((planned) => planned.name === fullName(name)).environment, env);
  }
  for (const kind of kinds) limitConcurrency(plan, `${kind}-worker`, workerConcurrency);
  if (visibilitySeconds)
    for (const queue of plan.queues) queue.Attributes.VisibilityTimeout = String(visibilitySeconds);
  if (!triggers) Object.assign(plan, { mappings: [], rules: [], targets: [] });
  adjust?.(plan);
}

const lastLines = (text, count) => text.split("\n").slice(-count).join("\n");
