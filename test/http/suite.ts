// What every server of the API must do. It must need keys, and have the config and keys of `startVendors`.
import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { messageIdOf } from "@mediabus/core/ids";
import { httpRequestOf } from "@mediabus/core/operations/http-request";
import { operations } from "@mediabus/core/operations/table";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test, vi } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { callerOf, fileAt, formOf, refusal } from "./caller.ts";
import { prompted, type Vendors } from "./vendors.ts";
import { describeBeingTold } from "./webhook-suite.ts";

export interface Server {
  url: string;
  createKey(tenant: string, order?: { scopes?: string[] }): Promise<{ id: string; key: string }>;
  revokeKey(id: string): Promise<unknown>;
}

const bytesAt = async (url: string) => Buffer.from(await (await fetch(url)).arrayBuffer());
const idsOf = ({ messages }) => messages.map(({ messageId }) => messageId);

export async function describeRoutes(server: Server, vendors: Vendors) {
  async function newTenant() {
    const tenant = `tenant ${randomUUID()}`;
    const { id, key } = await server.createKey(tenant);
    return { ...callerOf(server.url, key), tenant, id, key };
  }
  const [own, other] = [await newTenant(), await newTenant()];
  const { body: description } = await callerOf(server.url).request("GET", "/openapi.json");
  const routes = Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path]),
  );
  const [note, photo] = await Promise.all([fixture("voice.ogg"), fixture("photo.png")]);

  /** Calls a route, and checks its answer against what /openapi.json says of it. */
  async function described(method: string, route: string, { id = "", query = "", sent = undefined } = {}) {
    const { status, body, text } = await own.request(method, route.replace("{id}", id) + query, sent);
    const { responses } = description.paths[route][method.toLowerCase()];
    expect(responses, text).toHaveProperty(`${status}`);
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    expect(ajv.validate(responses[status].content["application/json"].schema, body), ajv.errorsText()).toBe(true);
    return body;
  }

  describe("a message", () => {
    test("that is sent as a form gives its result, and later its files, subtitles and place in the list", async () => {
      const file = [await fileAt(note, `Zoë's "note" 100%.oga`), await fileAt(photo)];
      const sent = formOf({ file, caption: "Two\nlines", sessionKey: "telegram:42", metadata: '{"chat":7}' });
      const result = await described("POST", "/v1/messages", { query: "?wait=40", sent });
      expect(result).toMatchObject({
        context: { tenant: own.tenant, sessionKey: "telegram:42", metadata: { chat: 7 } },
        attachments: [{ text: vendorText.transcript }, { text: vendorText.description }],
      });

      const id = result.messageId;
      const message = await described("GET", "/v1/messages/{id}", { id });
      expect(message).toMatchObject({ state: "understood", caption: "Two\nlines", result });
      expect(message.filenames).toEqual([`Zoë's "note" 100%.oga`, "photo.png"]);
      expect(result.attachments.map(({ filename }) => filename)).toEqual(message.filenames);
      expect(await bytesAt(message.files[0].url)).toEqual(await readFile(note));
      await vi.waitFor(async () =>
        expect(idsOf(await described("GET", "/v1/messages", { query: "?sessionKey=telegram:42" }))).toEqual([id]),
      );
      const subtitles = await own.request("GET", `/v1/messages/${id}/attachments/1/subtitles`);
      expect(subtitles).toMatchObject(refusal(404, "notFound", /no timed transcript/));
    });

    test("with no wait gives 202, and can be asked after at once", async () => {
      const { messageId: id } = await described("POST", "/v1/messages", { sent: formOf({ file: await fileAt(note) }) });
      expect((await own.ok("GET", `/v1/messages/${id}`)).messageId).toBe(id);
      expect((await own.ok("GET", `/v1/messages/${id}?wait=40`)).result.transcript).toBe(vendorText.transcript);
    });

    test("may be a manifest of an upload and a URL, whose token is not kept", async () => {
      const MediaPaths = [await own.upload(await fileAt(photo, "Why? 100%25 a/b.png"))];
      const MediaUrls = [null, `${vendors.reading.url}/note.ogg?token=planted-token`];
      const result = await own.ok("POST", "/v1/messages?wait=40", { MediaPaths, MediaUrls, Metadata: { chat: 7 } });
      expect(result.attachments.map(({ outcome }) => outcome)).toEqual(["ok", "ok"]);
      expect(result.attachments.map(({ filename }) => filename)).toEqual(["Why? 100%25 a/b.png", "note.ogg"]);
      expect(result.context.metadata).toEqual({ chat: 7 });
      expect(vendors.reading.requests.some(({ query }) => query.token === "planted-token")).toBe(true);
      expect((await own.request("GET", `/v1/messages/${result.messageId}`)).text).not.toContain("planted-token");
    });

    test("with a repeated Idempotency-Key is the first, even when both come at once", async () => {
      const word = randomUUID();
      const send = () => own.send(prompted(word), { headers: { "idempotency-key": word } });
      const results = [...(await Promise.all([send(), send()])), await send()];
      expect(new Set(results.map(({ eventId }) => eventId)).size).toBe(1);
      expect(vendors.callsWith(word)).toHaveLength(1);
    });

    test("is read though its idempotency key holds half a character", async () => {
      const result = await own.ok("POST", "/v1/messages?wait=20", { Body: "Hi", IdempotencyKey: "cut \ud83d" });
      expect(result.body).toBe("Hi");
    });

    test("under an Idempotency-Key is its session's own, and with other content is a conflict", async () => {
      const headers = { "idempotency-key": randomUUID() };
      const post = (sent) => own.request("POST", "/v1/messages", sent, headers);
      const [file, bytes] = [await fileAt(note), await readFile(note)];
      const { messageId } = (await post(formOf({ file, sessionKey: "one" }))).body;
      expect((await post(formOf({ file, sessionKey: "two" }))).body.messageId).not.toBe(messageId);
      const uploaded = await post({ MediaPaths: [await own.upload(file)], SessionKey: "one" });
      expect(uploaded.body.messageId).toBe(messageId);

      const changed = new File([bytes.subarray(0, -1), Uint8Array.of(bytes.at(-1) + 1)], file.name);
      for (const other of [{ file: changed }, { file: [file, file] }, { file, caption: "Hi" }]) {
        expect(await post(formOf({ ...other, sessionKey: "one" }))).toMatchObject(refusal(409, "conflict"));
      }
      const byUrl = async (id) => (await post({ MediaUrls: [`${vendors.reading.url}/note.ogg?id=${id}`] })).status;
      expect(await Array.fromAsync([1, 1, 2], byUrl)).toEqual([202, 202, 409]);

      const byPrompt = async (prompt) =>
        (await own.request("POST", "/v1/music", { prompt, sessionKey: "one" }, headers)).status;
      expect(await Array.fromAsync(["Jazz", "Jazz", "Rock"], byPrompt)).toEqual([202, 202, 409]);
      await vi.waitUntil(async () => (await own.ok("POST", "/v1/erase", { sessionKey: "one" })).counts.tasks, 10_000);
      expect(await Array.fromAsync(["Rock", "Rock", "Jazz"], byPrompt)).toEqual([202, 202, 409]);
    });

    test("may be uploaded by a link that works once, and its result fetched by another", async () => {
      const file = await fileAt(note, "Zoë?.oga");
      const sent = { filename: file.name, bytes: file.size, message: { sessionKey: "web:7", caption: "Grüße" } };
      const { url, method, headers, key } = await described("POST", "/v1/uploads", { sent });
      const put = () => fetch(url, { method, headers, body: file });
      const versionId = (await put()).headers.get("x-amz-version-id");
      expect((await put()).status).toBe(412);
      const id = messageIdOf((await own.ok("GET", "/v1/service")).inboxBucket, key, versionId);
      const { result } = await vi.waitFor(() => own.ok("GET", `/v1/messages/${id}?wait=40`), 30_000);
      expect(result).toMatchObject({
        context: { tenant: own.tenant, sessionKey: "web:7" },
        commandBody: "Grüße",
        attachments: [{ filename: file.name, text: vendorText.transcript }],
      });

      const uri = result.resultUri;
      expect(JSON.parse(await bytesAt((await described("POST", "/v1/links", { sent: { uri } })).url))).toEqual(result);
      expect(await other.request("POST", "/v1/links", { uri })).toMatchObject(refusal(404, "notFound"));
      expect(await own.request("POST", "/v1/links", { uri: result.input.uri })).toMatchObject(
        refusal(400, "badRequest"),
      );
    });

    test("that failed can be retried, and then erased with its files", async () => {
      const word = randomUUID();
      vendors.down.add(word);
      const { messageId: id, attachments } = await own.send(prompted(word));
      expect(attachments).toMatchObject([{ outcome: "failed", reason: "unavailable" }]);
      vendors.down.delete(word);
      expect(await described("POST", "/v1/messages/{id}/retry", { id })).toMatchObject({ run: 2 });
      const { result, files } = await own.ok("GET", `/v1/messages/${id}?wait=40`);
      expect(result).toMatchObject({ run: 2, transcript: vendorText.transcript });

      expect(await described("DELETE", "/v1/messages/{id}", { id })).toMatchObject({ counts: { messages: 1 } });
      expect(await own.request("GET", `/v1/messages/${id}`)).toMatchObject(refusal(404, "notFound"));
      expect((await fetch(files[0].url)).ok).toBe(false);
    });

    test.each([
      ["a path", { MediaPaths: ["attachments/someone.ogg"] }, /POST \/v1\/uploads/],
      ["a file of the server's", { MediaPaths: ["/etc/hostname"] }, /POST \/v1\/uploads/],
      ["an s3:// URI", { MediaPaths: ["s3://inbox/attachments/someone.ogg"] }, /POST \/v1\/uploads/],
      ["a file: URL", { MediaUrls: ["file:///etc/hostname"] }, /http/],
      ["a tenant", { MediaUrls: ["https://example.com/a"], Tenant: "another" }, /Tenant/],
      ["a model", { MediaUrls: ["https://example.com/a"], ActiveModel: "openai/o9" }, /ActiveModel/],
      ["a model for speech", { MediaUrls: ["https://example.com/a"], SpeechOnly: { model: "openai/o9" } }, /model/],
      ["a misspelt field", formOf({ file: new File(["a"], "a"), captoin: "Hi" }), /"captoin". Did you mean "caption"/],
      [
        "metadata that is no object",
        formOf({ file: new File(["a"], "a"), metadata: "[]" }),
        /metadata must be an object/,
      ],
      ["options that are no JSON", formOf({ file: new File(["a"], "a"), options: "de" }), /must be JSON/],
      ["a file's name for the file", formOf({ file: "note.oga" }), /file=@/],
      ["no file", formOf({ caption: "Hi" }), /no "file"/],
    ])("is refused if it names %s", async (_, sent, message) => {
      expect(await own.request("POST", "/v1/messages", sent)).toMatchObject(refusal(400, "badRequest", message));
    });
  });

  describe("OpenAI's route", () => {
    test("tells a vendor the language and the prompt", async () => {
      const prompt = randomUUID();
      const { body, headers } = await own.transcribe({ model: "gpt-4o-transcribe", language: "de", prompt });
      expect([body.text, headers.get("mediabus-model")]).toEqual([vendorText.transcript, "openai/whisper-1"]);
      expect((await vendors.callsWith(prompt)[0].form()).get("language")).toBe("de");
      expect((await described("GET", "/v1/models")).data.map(({ id }) => id)).toEqual(["mediabus", "openai/whisper-1"]);
    });

    test("refuses a misspelt field, and takes one that only OpenAI knows", async () => {
      const answer = await own.transcribe({ temperature: "0", langauge: "de" });
      expect(answer).toMatchObject(refusal(400, "badRequest", /"langauge". Did you mean "language"/));
    });

    test("answers 503 with Retry-After when the chain is down", async () => {
      const answer = await own.transcribe({ prompt: "always-down" });
      expect(answer).toMatchObject(refusal(503, "unavailable"));
      expect(Number(answer.headers.get("retry-after"))).toBeGreaterThan(0);
    });
  });

  describe("a task", () => {
    test("gives a track by a link, from a reference image that was uploaded", async () => {
      const sent = { prompt: randomUUID(), model: "google", image: await own.upload(await fileAt(photo)) };
      const { taskId: id } = await described("POST", "/v1/music", { sent });
      const task = await described("GET", "/v1/music/{id}", { id, query: "?wait=40" });
      expect(task).toMatchObject({ state: "succeeded", applied: { images: 1 } });
      expect(await bytesAt(task.tracks[0].url)).toEqual(vendors.music.mp3);
      const { uri } = task.tracks[0];
      expect(await bytesAt((await own.ok("POST", "/v1/links", { uri })).url)).toEqual(vendors.music.mp3);
      expect(await other.request("POST", "/v1/links", { uri })).toMatchObject(refusal(404, "notFound"));
      await vi.waitFor(async () => expect((await described("GET", "/v1/music")).tasks[0].taskId).toBe(id));
      expect(JSON.stringify(await described("GET", "/v1/music/providers"))).toContain("FAL_KEY");
    });

    test("that is cancelled has its job stopped", async () => {
      const prompt = `${randomUUID()} comfy:running`;
      const { taskId: id } = await own.ok("POST", "/v1/music", { prompt, model: "comfy" });
      await vi.waitUntil(() => vendors.music.jobOf(prompt), 30_000);
      expect(await described("POST", "/v1/music/{id}/cancel", { id })).toMatchObject({ state: "cancelled" });
      await vi.waitUntil(() => vendors.music.jobs.get(vendors.music.jobOf(prompt)) === "interrupted", 30_000);
    });
  });

  test("every operation with a route answers there as the api function does, to the key's tenant alone", async () => {
    const caller = await newTenant();
    const context = { tenant: caller.tenant, sessionKey: "chat", channel: "telegram", metadata: { id: 7 } };
    const called = new Set();
    async function call(operation, args = {}, as = caller) {
      const { method, path, headers, body } = httpRequestOf({ operation, arguments: args, context });
      const response = await fetch(server.url + path, {
        method,
        body,
        headers: { ...headers, authorization: `Bearer ${as.key}` },
      });
      const answer = await response.json();
      if (!response.ok) return answer;
      called.add(operation);
      expect(answer).toEqual({ text: expect.any(String), details: operations[operation].output.parse(answer.details) });
      return answer.details;
    }
    const { messageId } = await caller.send();
    const task = await call("music_generate", { prompt: "comfy:pending", model: "comfy", duration_seconds: null });
    expect(task.context).toEqual(context);
    const { taskId } = task;
    expect(await call("session_hint")).toMatchObject({ taskId });
    expect(await call("music_generate", { action: "status" })).toMatchObject({ taskId });
    expect(await call("music_generate", { action: "list" })).toHaveProperty("providers");
    for (const operation of ["get_task", "cancel_task"]) await call(operation, { taskId });
    await call("report_delivery", { taskId, outcome: "delivered" });
    for (const operation of ["list_messages", "list_tasks"]) await call(operation, { tenant: caller.tenant, limit: 1 });
    for (const operation of ["get_message", "retry_message", "erase"]) await call(operation, { messageId });
    await call("plan_message", { attachments: [{ uri: "a", contentType: "audio/ogg", bytes: 2000, kind: "audio" }] });
    await call("usage");
    const { id } = await call("create_webhook", { url: "http://127.0.0.1:9/", types: ["Input Rejected"] });
    await call("list_webhooks");
    await call("delete_webhook", { id });
    expect([...called].sort()).toEqual(
      Object.keys(operations)
        .filter((name) => operations[name].route)
        .sort(),
    );
    expect(await call("usage", {}, other)).toMatchObject({ error: { code: "badRequest" } });
  });

  describe("keys", () => {
    const fill = (path: string, id: string) => path.replace("{id}", id).replace("{index}", "0");

    test("are needed by every route, and a revoked one is none", async () => {
      const revoked = await newTenant();
      expect(await revoked.ok("GET", "/v1/service")).toMatchObject({ tenant: revoked.tenant });
      await server.revokeKey(revoked.id);
      const forged = own.key.slice(0, -64) + other.key.slice(-64);
      expect(routes.length).toBeGreaterThanOrEqual(17);
      for (const [method, path] of [...routes, ["GET", "/v1/nothing"]]) {
        for (const key of [undefined, revoked.key, forged, "sk-openai"]) {
          const answer = await callerOf(server.url, key).request(method, fill(path, "0".repeat(32)));
          expect(answer, `${method} ${path}`).toMatchObject(refusal(401, "auth"));
        }
      }
    });

    test("of another tenant find nothing by an id, a session, a cursor, an upload or an idempotency key", async () => {
      const [owner, stranger] = [await newTenant(), await newTenant()];
      const sessionKey = randomUUID();
      const headers = { "idempotency-key": sessionKey };
      const { messageId } = await owner.send({ sessionKey }, { headers });
      await owner.send({ sessionKey, ...prompted(sessionKey) });
      const order = { prompt: `${sessionKey} comfy:pending`, model: "comfy", sessionKey };
      const { taskId } = await owner.ok("POST", "/v1/music", order, headers);
      const upload = await owner.upload(await fileAt(photo));
      const cursor = await vi.waitUntil(async () => (await owner.ok("GET", "/v1/messages?limit=1")).cursor);

      for (const [method, path] of routes.filter(([, path]) => path.includes("{id}"))) {
        const [named, unknown] = [path.includes("music") ? taskId : messageId, "0".repeat(32)];
        const sent = path.endsWith("delivery") ? { outcome: "failed" } : undefined;
        const answer = await stranger.request(method, fill(path, named), sent);
        expect(answer, `${method} ${path}`).toMatchObject(refusal(404, "notFound"));
        expect(answer.body).toEqual((await stranger.request(method, fill(path, unknown), sent)).body);
      }
      for (const query of ["", `?sessionKey=${sessionKey}`, `?cursor=${cursor}`]) {
        expect(await stranger.ok("GET", `/v1/messages${query}`)).toEqual({ messages: [] });
        expect(await stranger.ok("GET", `/v1/music${query}`)).toEqual({ tasks: [] });
      }
      for (const path of ["/v1/messages", "/v1/music", "/v1/usage"]) {
        const answer = await stranger.request("GET", `${path}?${new URLSearchParams({ tenant: owner.tenant })}`);
        expect(answer).toMatchObject(refusal(400, "badRequest"));
      }
      expect(await stranger.ok("GET", "/v1/usage")).toMatchObject({ messages: 0, costUsd: 0 });
      expect((await stranger.request("POST", "/v1/messages", { MediaPaths: [upload] })).status).toBe(400);
      expect((await stranger.request("POST", "/v1/music", { prompt: "A", image: upload })).status).toBe(400);
      for (const target of [{ messageId }, { sessionKey }, { tenant: stranger.tenant }]) {
        expect((await stranger.ok("POST", "/v1/erase", target)).counts).toMatchObject({ messages: 0, tasks: 0 });
      }
      expect((await stranger.request("POST", "/v1/erase", { tenant: owner.tenant })).status).toBe(404);

      const same = await stranger.send({ sessionKey }, { headers });
      expect(same.messageId).not.toBe(messageId);
      expect(same.attachments[0].attempts[0]).not.toHaveProperty("cached");
      const task = await stranger.ok("POST", "/v1/music", order, headers);
      expect([task.taskId === taskId, task.duplicate]).toEqual([false, undefined]);
      await stranger.ok("POST", `/v1/music/${task.taskId}/cancel`);

      await vi.waitFor(async () =>
        expect(await owner.ok("GET", "/v1/usage")).toMatchObject({ messages: 2, costUsd: 0.5 }),
      );
      const erased = await owner.ok("POST", "/v1/erase", { sessionKey });
      expect(erased).toMatchObject({ done: true, counts: { messages: 2, tasks: 1 } });
      expect((await stranger.request("GET", `/v1/messages/${same.messageId}`)).status).toBe(200);
    });
  });

  test("erasing a tenant also removes its uploads that nothing names, and no other tenant's", async () => {
    const leaver = await newTenant();
    const file = await fileAt(note);
    const [stray, kept] = await Promise.all([leaver, own].map((caller) => caller.upload(file)));
    const erase = () => leaver.ok("POST", "/v1/erase", { tenant: leaver.tenant });
    expect([await erase(), await erase()]).toMatchObject([{ done: false, counts: { objects: 1 } }, { done: true }]);
    const named = await leaver.request("POST", "/v1/messages", { MediaPaths: [stray] });
    expect(named).toMatchObject(refusal(400, "badRequest", /has not arrived/));
    await own.ok("POST", "/v1/messages?wait=40", { MediaPaths: [kept] });
  });

  test("the page needs no key, and no other origin may read an answer", async () => {
    const page = await callerOf(server.url).request("GET", "/");
    expect([page.status, page.headers.get("content-security-policy")]).toEqual([
      200,
      expect.stringContaining("'none'"),
    ]);
    for (const method of ["GET", "OPTIONS"]) {
      const { headers } = await other.request(method, "/v1/service", undefined, { origin: "https://example.com" });
      expect(headers.has("access-control-allow-origin")).toBe(false);
    }
  });

  describeBeingTold(server);
  return { keys: [own.key, other.key] };
}
