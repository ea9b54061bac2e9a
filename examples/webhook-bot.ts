// A bot that is told of its results by webhook, and needs no AWS. On one machine with `mediabus serve`, put
// `{ tools: { media: { urls: { allowHosts: ["127.0.0.1"] } } } }` in the server's config.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Mediabus } from "mediabus";
import { Webhook, WebhookVerificationError } from "standardwebhooks";
import { type Chat, subscriber } from "./subscriber.ts";

/** Answers each voice note that is sent with `mediabus.send()`, and posts each track, until it is disposed. */
export async function startBot(mediabus: Mediabus, chat: Chat): Promise<AsyncDisposable> {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  // A bot with a fixed address does this once and stores the secret. It then misses nothing while it is down.
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { id, secret } = await mediabus.webhooks.create({ url });
  const handle = subscriber(mediabus, chat, new Set());

  server.on("request", async (request, response) => {
    try {
      await handle(new Webhook(secret).verify(await text(request), request.headers as Record<string, string>));
      response.end();
    } catch (error) {
      // Anything but a 2xx has the event sent again.
      response.writeHead(error instanceof WebhookVerificationError ? 401 : 500).end();
    }
  });
  return {
    async [Symbol.asyncDispose]() {
      await mediabus.webhooks.remove(id);
      server.close().closeAllConnections();
    },
  };
}
