import { randomUUID } from "node:crypto";
import type { MessageAccepted } from "@mediabus/core/http/shapes";
import { keyedMessageIdOf, messageIdOf } from "@mediabus/core/ids";
import { parseManifest } from "@mediabus/core/intake/manifest";
import type { ManifestFields } from "@mediabus/core/intake/manifest-fields";
import { expectMessage } from "@mediabus/core/intake/start";
import { redactUrl } from "@mediabus/core/text";
import { StatusError } from "./errors.ts";
import { newFileKey, type SentFile } from "./inbox-keys.ts";
import type { Exchange } from "./route.ts";

/** A message on its way into the inbox. Unless it gets there, disposal takes back all that was stored for it. */
export class Sending implements AsyncDisposable {
  readonly #exchange: Exchange;
  readonly #place: Disposable;
  #storedKeys: string[] = [];

  constructor(exchange: Exchange) {
    this.#exchange = exchange;
    this.#place = exchange.takePlace();
  }

  storeFile(filename: string | undefined, content: AsyncIterable<Uint8Array>): Promise<SentFile> {
    return this.#store(newFileKey("forms", this.#exchange.tenant, filename), content);
  }

  /** Keeps a URL's password or token out of the manifest, which lasts as long as the message. */
  async nameUrl(url: string): Promise<{ url: string; key?: string }> {
    if (redactUrl(url) === url || !URL.canParse(url)) return { url };
    return { url: redactUrl(url), key: (await this.#store(`urls/${randomUUID()}`, [Buffer.from(url)])).key };
  }

  /** A repeat under an idempotency key gives the first message. */
  async send(fields: Partial<Omit<ManifestFields, "Tenant">>): Promise<MessageAccepted> {
    const { backend, tenant } = this.#exchange;
    const { inbox } = backend;
    const manifest = Buffer.from(JSON.stringify({ ...fields, Tenant: tenant }));
    const { context, idempotencyKey } = parseManifest(manifest);
    const keyedId = idempotencyKey && keyedMessageIdOf(inbox.bucket, tenant, idempotencyKey);
    const first = keyedId ? await backend.messages.get(keyedId) : undefined;
    if (first?.erasedAt) {
      throw new StatusError(410, "notFound", "The message with this idempotency key was erased. Use a new key.");
    }
    if (first) return { messageId: first.messageId, input: first.input };

    const key = `messages/http/${randomUUID()}.json`;
    // A write that seems to fail may have happened, and then the message needs its files.
    this.#storedKeys = [];
    const { versionId } = await backend.store(key, [manifest]);
    const messageId = keyedId || messageIdOf(inbox.bucket, key, versionId);
    const input = { uri: inbox.uriOf(key), key, versionId };
    await expectMessage(messageId, input, context, backend);
    return { messageId, input };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#place[Symbol.dispose]();
    await Promise.all(this.#storedKeys.map((key) => this.#exchange.backend.inbox.erase(key)));
  }

  async #store(key: string, content: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<SentFile> {
    const { versionId } = await this.#exchange.backend.store(key, content);
    this.#storedKeys.push(key);
    return { key, versionId };
  }
}
