import { Webhook } from "standardwebhooks";
import { onTestFinished, vi } from "vitest";
import { type Responder, startVendorServer } from "../support/vendor-server.ts";

/** A webhook of this caller's, and the server on loopback that it leads to. */
export async function newReceiver(caller, { respond, types }: { respond?: Responder; types?: string[] } = {}) {
  const server = await startVendorServer(async (request) => (await respond?.(request)) ?? { status: 204 });
  onTestFinished(server.stop);
  const webhook = await caller.ok("POST", "/v1/webhooks", { url: `${server.url}/hook?token=planted`, types });
  const events = () => server.requests.map(({ body, headers }) => new Webhook(webhook.secret).verify(body, headers));
  return {
    ...server,
    webhook,
    events,
    async received(count: number) {
      await vi.waitUntil(() => server.requests.length >= count, 50_000);
      return events();
    },
  };
}
