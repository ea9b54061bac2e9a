// What webhooks and keys' scopes must do, on `serve` and on a stack.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { callerOf, fileAt, refusal } from "./caller.ts";
import { newReceiver } from "./receiver.ts";
import type { Server } from "./suite.ts";
import { prompted } from "./vendors.ts";

export function describeBeingTold(server: Server) {
  async function newTenant(order = {}, tenant = `tenant ${randomUUID()}`) {
    return { ...callerOf(server.url, (await server.createKey(tenant, order)).key), tenant };
  }

  describe("a webhook", () => {
    test("gets its tenant's events, signed, as the bus has them, and no other tenant's", async () => {
      const [own, other] = [await newTenant(), await newTenant()];
      const [all, music] = [await newReceiver(own), await newReceiver(own, { types: ["Music Task Succeeded"] })];
      await other.send();
      const detail = await own.send({ caption: "Zoë\u2028𝄞" });
      expect(await all.received(1)).toEqual([{ source: "mediabus", "detail-type": "Media Understood", detail }]);
      expect(all.requests[0]).toMatchObject({ query: { token: "planted" }, headers: { "webhook-id": detail.eventId } });

      const { taskId } = await own.ok("POST", "/v1/music", { prompt: "A waltz", model: "google" });
      expect(await music.received(1)).toMatchObject([{ "detail-type": "Music Task Succeeded", detail: { taskId } }]);
      expect(await other.ok("GET", "/v1/webhooks")).toEqual({ webhooks: [] });
      expect(await other.request("DELETE", `/v1/webhooks/${all.webhook.id}`)).toMatchObject(refusal(404, "notFound"));
    });

    test("is tried again, follows no redirect, and lists its tries with no secret", async () => {
      const own = await newTenant();
      const receiver = await newReceiver(own);
      receiver.next({ status: 307, headers: { location: `${receiver.url}/elsewhere` } });
      const { eventId } = await own.send();
      const [first, second] = await receiver.received(2);
      expect([second, receiver.requests.map(({ path }) => path)]).toEqual([first, ["/hook", "/hook"]]);

      const deliveries = [
        { eventId, attempt: 2, outcome: "delivered", status: 204 },
        { eventId, attempt: 1, outcome: "retrying", status: 307 },
      ];
      const list = () => own.request("GET", "/v1/webhooks");
      await vi.waitFor(async () => expect((await list()).body.webhooks).toMatchObject([{ deliveries }]), 10_000);
      expect((await list()).text).not.toMatch(/whsec_|planted/);
    });

    test.for(["erased", "removed"])("is sent no more once its message is %s", async (how) => {
      const own = await newTenant();
      const gate = Promise.withResolvers<object>();
      const receiver = await newReceiver(own, { respond: () => gate.promise });
      const { messageId } = await own.send();
      await receiver.received(1);
      await own.ok("DELETE", how === "erased" ? `/v1/messages/${messageId}` : `/v1/webhooks/${receiver.webhook.id}`);
      gate.resolve({ status: 500 });
      await sleep(3000);
      expect(receiver.requests).toHaveLength(1);
    });

    test("must be public or allowed, and a repeat under its idempotency key is the first", async () => {
      const own = await newTenant();
      const create = (url, headers?) => own.request("POST", "/v1/webhooks", { url }, headers);
      expect(await create("http://127.0.0.2:9/")).toMatchObject(refusal(400, "blockedUrl", /allowHosts/));
      expect(await create("file:///etc/hosts")).toMatchObject(refusal(400, "badRequest", /http or https/));
      const headers = { "idempotency-key": "once" };
      expect((await create("http://127.0.0.1:9/", headers)).body).toEqual(
        (await create("http://127.0.0.1:9/", headers)).body,
      );
      expect(await create("http://127.0.0.1:9/other", headers)).toMatchObject(refusal(409, "conflict"));
      for (let count = 1; count < 10; count++) expect((await create("http://127.0.0.1:9/")).status).toBe(200);
      expect(await create("http://127.0.0.1:9/")).toMatchObject(refusal(400, "badRequest", /10 webhooks/));
    });
  });

  test("a key does only what its scopes cover", async () => {
    const sender = await newTenant({ scopes: ["send"] });
    const reader = await newTenant({ scopes: ["read", "webhooks"] }, sender.tenant);
    const path = `/v1/messages/${(await sender.send()).messageId}`;
    const statuses = (caller) =>
      Array.fromAsync(
        [
          ["GET", path],
          ["POST", "/v1/music", { action: "status", sessionKey: "a" }],
          ["GET", "/v1/webhooks"],
          ["POST", "/v1/uploads", { bytes: 1 }],
          ["DELETE", path],
          ["POST", "/v1/erase", { tenant: sender.tenant }],
        ],
        async (request) => (await caller.request(...request)).status,
      );
    expect(await statuses(sender)).toEqual([403, 403, 403, 200, 403, 403]);
    expect(await statuses(reader)).toEqual([200, 403, 200, 403, 403, 403]);
    expect(await sender.request("DELETE", path)).toMatchObject(refusal(403, "auth", /scope erase, and yours has send/));
  });

  test("messages are listed by outcome", async () => {
    const own = await newTenant();
    const [good, bad] = [await own.send(), await own.send(prompted("always-down"))];
    const listed = async (outcome) => (await own.ok("GET", `/v1/messages?outcome=${outcome}`)).messages;
    await vi.waitFor(async () => expect(await listed("failed")).toMatchObject([{ messageId: bad.messageId }]), 10_000);
    expect([await listed("ok"), await listed("partial")]).toMatchObject([
      [{ messageId: good.messageId, outcome: "ok" }],
      [],
    ]);
  });

  test("an upload that several name goes only with the last of them", async () => {
    const own = await newTenant();
    const manifest = { MediaPaths: [await own.upload(await fileAt(await fixture("photo.png")))] };
    const send = () => own.request("POST", "/v1/messages?wait=40", manifest);
    const [first, second] = [(await send()).body, (await send()).body];
    await own.ok("POST", "/v1/music?wait=40", {
      prompt: "A",
      model: "google",
      image: manifest.MediaPaths[0],
      sessionKey: "s",
    });
    const { url } = (await own.ok("GET", `/v1/messages/${second.messageId}`)).files[0];

    await own.ok("DELETE", `/v1/messages/${first.messageId}`);
    await own.ok("DELETE", `/v1/messages/${second.messageId}`);
    expect((await fetch(url)).status).toBe(200);
    await own.ok("POST", "/v1/erase", { sessionKey: "s" });
    expect(await send()).toMatchObject(refusal(400, "badRequest", /has not arrived/));
  });

  test("/health needs no key", async () => {
    expect(await callerOf(server.url).ok("GET", "/health")).toEqual({ status: "ok" });
  });
}
