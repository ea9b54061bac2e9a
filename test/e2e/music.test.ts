import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { DeleteItemCommand, GetItemCommand, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { GetObjectCommand } from "@aws-sdk/client-s3";
import { DescribeExecutionCommand, GetExecutionHistoryCommand, StopExecutionCommand } from "@aws-sdk/client-sfn";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { examplesIn } from "../support/cli.ts";
import { fixture } from "../support/fixtures.ts";
import { startMusicStack } from "../support/music-stack.ts";
import { musicKeys } from "../support/music-vendors.ts";

const { stack, vendors, call, generate, eventOf, paid, executionOf, stop } = await startMusicStack();
afterAll(stop);

const succeeded = (taskId) => eventOf(taskId, "Music Task Succeeded");
const outcomes = ({ attempts }) => attempts.map(({ model, reason = "ok" }) => `${model.split("/")[0]} ${reason}`);
const photo = await readFile(await fixture("photo.png"));

async function bytesOf({ uri }) {
  const Key = uri.replace(`s3://${stack.resultsBucket}/`, "");
  const { Body } = await stack.s3.send(new GetObjectCommand({ Bucket: stack.resultsBucket, Key }));
  return Buffer.from(await Body.transformToByteArray());
}

describe("a task", () => {
  test("with a blocking provider is queued at once, and ends in an event with its track", async () => {
    const context = { sessionKey: "telegram:42", visibleReplies: "messageTool", metadata: { id: 1e300, "": [null] } };
    const task = await generate(
      { prompt: "planted prompt", lyrics: "planted lyrics", filename: "my song.wav" },
      context,
    );
    expect(task).toMatchObject({ state: "queued", model: "google/lyria-3-clip-preview" });

    const event = await succeeded(task.taskId);
    expect(event).toMatchObject({ context, tracks: [{ filename: "my_song.mp3", contentType: "audio/mpeg" }] });
    expect(event.tracks[0].durationSeconds).toBeCloseTo(3, 0);
    expect(event.wake).toContain(event.tracks[0].uri);
    expect(await bytesOf(event.tracks[0])).toEqual(vendors.mp3);
    const { input } = await stack.sfn.send(new DescribeExecutionCommand(executionOf(task.taskId)));
    expect(JSON.parse(input)).toEqual({ taskId: task.taskId });

    await call("report_delivery", { taskId: task.taskId, outcome: "private" });
    expect(await eventOf(task.taskId, "Music Delivery Requested")).toMatchObject({ tracks: event.tracks, context });
  });

  test("with a polled provider waits in the state machine", async () => {
    const prompt = "polled comfy:pending";
    const { taskId } = await generate({ prompt, model: "comfy" });
    await stack.waitFor(
      "two polls",
      () => vendors.requests.filter(({ path }) => path.endsWith(`/${vendors.jobOf(prompt)}`)).length > 1,
    );
    expect((await call("session_hint", {}, { sessionKey: prompt })).text).toMatch(/is running/);
    vendors.jobs.set(vendors.jobOf(prompt), "success");

    expect(await bytesOf((await succeeded(taskId)).tracks[0])).toEqual(vendors.flac);
    const { events } = await stack.sfn.send(new GetExecutionHistoryCommand(executionOf(taskId)));
    expect(events.map((event) => event.stateEnteredEventDetails?.name)).toContain("Wait for the provider");
  });

  test.each([
    ["google:silent minimax:down", undefined, ["google empty", "google empty", "minimax unavailable", "comfy ok"]],
    ["comfy:error", "comfy", ["comfy crashed", "google ok"]],
  ])("falls back between the two kinds: %s", async (prompt, model, expected) => {
    expect(outcomes(await succeeded((await generate({ prompt, model })).taskId))).toEqual(expected);
  });

  test("times out with each provider, pays each once and stops its job", async () => {
    const prompt = "google:hang minimax:hang comfy:running";
    const event = await eventOf((await generate({ prompt, timeoutMs: 1500 })).taskId, "Music Task Failed");
    expect(outcomes(event)).toEqual(["google timeout", "minimax timeout", "comfy timeout"]);
    expect(event.error.message.match(/no track within 1.5 s/g)).toHaveLength(3);
    expect(vendors.payees(prompt)).toEqual(["google", "minimax", "comfy"]);
    expect(vendors.jobs.get(vendors.jobOf(prompt))).toBe("interrupted");
  });

  test("that is cancelled while ComfyUI is still taking its job has that job stopped", async () => {
    const prompt = "late comfy:running";
    const release = vendors.hold(prompt);
    const { taskId } = await generate({ prompt, model: "comfy" });
    await paid(prompt);
    await call("cancel_task", { taskId });
    await eventOf(taskId, "Music Task Cancelled");
    // Long enough for the sender to have noticed the cancel.
    await sleep(3000);
    release();
    await stack.waitFor("the job's end", () => vendors.jobs.get(vendors.jobOf(prompt)) === "interrupted");
  });

  test("that is cancelled frees its session at once, and stops only its own job", async () => {
    const prompt = "cancelled comfy:running";
    vendors.jobs.set("theirs", "running");
    const { taskId } = await generate({ prompt, model: "comfy" });
    await paid(prompt);
    expect((await call("cancel_task", { taskId })).details.state).toBe("cancelled");
    expect((await generate({ prompt: "the next" }, { sessionKey: prompt })).taskId).not.toBe(taskId);

    await eventOf(taskId, "Music Task Cancelled");
    await stack.waitFor("the job to stop", () => vendors.jobs.get(vendors.jobOf(prompt)) === "interrupted");
    expect(vendors.jobs.get("theirs")).toBe("running");
  });

  test("is one, with one paid request, for 50 racing calls in a session", async () => {
    const release = vendors.hold("the race");
    // The emulator would start 50 processes, so the real bundle runs here instead, against the same table.
    for (const [name, value] of Object.entries(stack.environmentOf("api"))) vi.stubEnv(name, value);
    onTestFinished(vi.unstubAllEnvs);
    const { handler } = await import("../../dist/handlers/api/index.mjs");
    const lambda = { getRemainingTimeInMillis: () => 60_000 };
    const request = { operation: "music_generate", arguments: { prompt: "the race" }, context: { sessionKey: "race" } };
    const answers = await Promise.all(Array.from({ length: 50 }, () => handler(request, lambda)));
    release();
    expect(new Set(answers.map(({ details }) => details.taskId)).size).toBe(1);
    expect(answers.filter(({ details }) => details.duplicate)).toHaveLength(49);
    await succeeded(answers[0].details.taskId);
    expect(vendors.payees("the race")).toEqual(["google"]);
    expect((await call("list_tasks", { sessionKey: "race" })).details.tasks).toHaveLength(1);
  });

  test("whose step is killed goes on with the next provider", async () => {
    const prompt = "killed google:hang";
    const { taskId } = await generate({ prompt });
    await paid(prompt);
    for (const pid of stack.processes("music-step")) process.kill(pid, "SIGKILL");
    expect(outcomes(await succeeded(taskId))).toEqual(["google crashed", "minimax ok"]);
    expect(vendors.payees(prompt)).toEqual(["google", "minimax"]);
  });

  test("whose execution is stopped in the console is still announced, and its job stopped", async () => {
    const prompt = "stopped comfy:running";
    const { taskId } = await generate({ prompt, model: "comfy" });
    await paid(prompt);
    await stack.sfn.send(new StopExecutionCommand(executionOf(taskId)));
    await stack.invoke("sweeper");
    expect((await eventOf(taskId, "Music Task Cancelled")).error.message).toMatch(/execution was stopped/);
    expect((await call("music_generate", { action: "status" }, { sessionKey: prompt })).details.active).toBe(false);
    await stack.waitFor("the job to stop", () => vendors.jobs.get(vendors.jobOf(prompt)) === "interrupted");
  });
});

describe("a requestId that is used again", () => {
  const ask = async (prompt, context) => {
    const request = { operation: "music_generate", arguments: { prompt }, context, requestId: prompt };
    return (await stack.invoke("api", request)).details;
  };

  test("after its task has expired makes a task that runs", async () => {
    const { taskId } = await ask("expired", {});
    await succeeded(taskId);
    const status = async () => (await stack.sfn.send(new DescribeExecutionCommand(executionOf(taskId)))).status;
    await stack.waitFor("the execution to end", async () => (await status()) === "SUCCEEDED");
    await stack.dynamodb.send(new DeleteItemCommand({ TableName: stack.tables.tasks, Key: { taskId: { S: taskId } } }));

    expect(await ask("expired", {})).toMatchObject({ taskId, state: "succeeded" });
    expect(vendors.payees("expired")).toEqual(["google", "google"]);
  });

  test.for([{ tenant: "inline" }, { tenant: "chatting", sessionKey: "chat" }])(
    "after each erasure makes one task that runs, in %j",
    async (context) => {
      const prompt = `erased ${context.tenant}`;
      for (let round = 1; round <= 3; round++) {
        const { taskId } = await ask(prompt, context);
        await succeeded(taskId);
        expect(await ask(prompt, context)).toMatchObject({ taskId, state: "succeeded" });
        expect(vendors.payees(prompt)).toHaveLength(round);
        await call("erase", { tenant: context.tenant });
      }
    },
  );
});

describe("a call", () => {
  test("with no session waits for its tracks", async () => {
    const { text, details } = await call("music_generate", {
      prompt: "inline",
      model: "minimax",
      durationSeconds: 900,
    });
    expect(details).toMatchObject({
      state: "succeeded",
      normalization: { durationSeconds: { requested: 900, applied: 300 } },
    });
    expect(text).toMatch(/^Generated 1 track with minimax\/music-2.6\.\n.*, 3 s\).*only a hint/s);
  });

  test("has its images pinned, by version or by one download", async () => {
    const prompt = "pinned google:silent";
    await stack.upload("attachments/cover é.png", photo);
    vendors.next({ body: photo });
    const images = ["attachments/cover é.png", `${vendors.url}/a.png?signature=planted-signature`];
    const release = vendors.hold(prompt);
    const { taskId } = await generate({ prompt, images });
    await stack.upload("attachments/cover é.png", "overwritten");
    release();

    expect(outcomes(await eventOf(taskId, "Music Task Failed")).slice(1)).toEqual([
      "google empty",
      "minimax unsupported",
      "comfy unsupported",
    ]);
    const [, ...parts] = vendors.paidFor(prompt)[1].request.json().contents[0].parts;
    expect(parts.map(({ inlineData }) => inlineData.data)).toEqual(Array(2).fill(photo.toString("base64")));
    expect(vendors.requests.filter(({ path }) => path === "/a.png")).toHaveLength(1);
  });

  test("with an image that cannot be used is refused, and makes no task", async () => {
    await stack.upload("attachments/notes.png", "words");
    await stack.upload("attachments/empty.png", new Uint8Array());
    const causes = {
      "attachments/notes.png": /Send a picture/,
      "attachments/empty.png": /It is empty/,
      "attachments/missing.png": /no such file/,
      "uploads/photo.png": /under attachments/,
      [`${vendors.url}/gone.png?signature=planted-signature`]: /gone.png" cannot be used.*404/,
    };
    for (const [image, cause] of Object.entries(causes)) {
      const answer = await call("music_generate", { prompt: "jazz", image }, { sessionKey: "refused" });
      expect(answer).toMatchObject({ isError: true, text: expect.stringMatching(cause) });
    }
    expect((await call("list_tasks", { sessionKey: "refused" })).details.tasks).toEqual([]);
  });
});

test("tasks are listed newest first, a page at a time, and by state", async () => {
  const { taskId } = await generate({ prompt: "listed" });
  await succeeded(taskId);
  // Tasks of one millisecond, which an index keeps in no order, must not be lost at a page's edge.
  const TableName = stack.tables.tasks;
  const { Item } = await stack.dynamodb.send(new GetItemCommand({ TableName, Key: { taskId: { S: taskId } } }));
  const { due, dueAt, outbox, ...settled } = Item;
  const twins = [..."30617425"].map((digit) => digit.repeat(32).replace(/^./, "f"));
  for (const S of twins)
    await stack.dynamodb.send(new PutItemCommand({ TableName, Item: { ...settled, taskId: { S } } }));
  const ids = ({ tasks }) => tasks.map((task) => task.taskId);
  const all = (await call("list_tasks", { limit: 100 })).details;
  const paged = [];
  for (let page = {}; page.cursor || paged.length === 0; paged.push(...ids(page))) {
    page = (await call("list_tasks", { limit: 3, cursor: page.cursor })).details;
  }
  expect(paged).toEqual(ids(all));
  expect(paged.slice(0, 9)).toEqual([taskId, ...twins].sort().reverse());
  const cancelled = all.tasks.filter(({ state }) => state === "cancelled");
  expect((await call("list_tasks", { state: "cancelled" })).details.tasks).toEqual(cancelled);
  expect((await call("get_task", { taskId: "0".repeat(32) })).details.error.reason).toBe("notFound");
});

test("a session's tasks in one state fill their pages, however many others lie between", async () => {
  const { taskId } = await generate({ prompt: "sifted" });
  await succeeded(taskId);
  const TableName = stack.tables.tasks;
  const { Item } = await stack.dynamodb.send(new GetItemCommand({ TableName, Key: { taskId: { S: taskId } } }));
  const { due, dueAt, outbox, ...settled } = Item;
  const states = ["failed", "failed", "failed", "cancelled", "cancelled", "cancelled", "cancelled"];
  for (const [index, S] of states.entries()) {
    const createdAt = { S: new Date(index * 1000).toISOString() };
    const older = { ...settled, taskId: { S: `${index}`.padEnd(32, "e") }, state: { S }, createdAt };
    await stack.dynamodb.send(new PutItemCommand({ TableName, Item: older }));
  }
  const list = async (cursor) =>
    (await call("list_tasks", { sessionKey: "sifted", state: "failed", limit: 2, cursor })).details;

  const first = await list();
  const second = await list(first.cursor);

  expect([first, second].map(({ tasks }) => tasks.map((task) => task.taskId[0]))).toEqual([["2", "1"], ["0"]]);
  expect(second.cursor).toBeUndefined();
});

test("the call in docs/music.md ends in an event with its context", async () => {
  const request = JSON.parse(examplesIn("music.md", "json")[0]);

  const { details } = await stack.invoke("api", request);

  expect((await succeeded(details.taskId)).context).toEqual(request.context);
});

test("no log holds a prompt, lyrics or a signature, and no event a key or a signature", () => {
  expect(stack.logs("music-step")).toContain('"Attempt"');
  expect(stack.logs()).not.toContain("planted");
  for (const secret of [...Object.values(musicKeys), "planted-signature"]) {
    expect(JSON.stringify(stack.events)).not.toContain(secret);
  }
});
