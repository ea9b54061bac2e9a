import { randomUUID } from "node:crypto";
import { keyedMessageIdOf, messageIdOf } from "@mediabus/core/ids";
import { parseManifest } from "@mediabus/core/intake/manifest";
import type { ManifestFields } from "@mediabus/core/intake/manifest-fields";
import { expectMessage } from "@mediabus/core/intake/start";
import { redactUrl } from "@mediabus/core/text";
import { Refusal } from "./errors.ts";
import { newFileKey } from "./inbox-keys.ts";
import type { Call } from "./route.ts";

export interface SentFile {
  key: string;
  versionId?: string;
}

/** A message on its way into the inbox. Unless it gets there, disposal takes back all that was stored for it. */
export class Sending implements AsyncDisposable {
  readonly #call: Call;
  readonly #place: Disposable;
  #storedKeys: string[] = [];

  constructor(call: Call) {
    this.#call = call;
    this.#place = call.takePlace();
  }

  storeFile(filename: string | undefined, content: AsyncIterable<Uint8Array>): Promise<SentFile> {
    return this.#store(newFileKey("forms", this.#call.tenant, filename), content);
  }

  /** Keeps a URL's password or token out of the manifest, which lasts as long as the message. */
  async nameUrl(url: string): Promise<{ url: string; key?: string }> {
    if (redactUrl(url) === url || !URL.canParse(url)) return { url };
    return { url: redactUrl(url), key: (await this.#store(`urls/${randomUUID()}`, [Buffer.from(url)])).key };
  }

  /** Gives the message's id, which for a repeated idempotency key is the first one's. */
  async send(fields: Partial<Omit<ManifestFields, "Tenant">>): Promise<string> {
    const { backend, tenant } = this.#call;
    const { inbox } = backend;
    const manifest = Buffer.from(JSON.stringify({ ...fields, Tenant: tenant }));
    const { context, idempotencyKey } = parseManifest(manifest);
    const keyedId = idempotencyKey && keyedMessageIdOf(inbox.bucket, tenant, idempotencyKey);
    const first = keyedId ? await backend.messages.get(keyedId) : undefined;
    if (first?.erasedAt) {
      throw new Refusal(410, "notFound", "The message with this idempotency key was erased. Use a new key.");
    }
    if (first) return first.messageId;

    const key = `messages/http/${randomUUID()}.json`;
    // A write that seems to fail may have happened, and then the message needs its files.
    this.#storedKeys = [];
    const { versionId } = await backend.store(key, [manifest]);
    const messageId = keyedId || messageIdOf(inbox.bucket, key, versionId);
    await expectMessage(messageId, { uri: inbox.uriOf(key), key, versionId }, context, backend);
    return messageId;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#place[Symbol.dispose]();
    await Promise.all(this.#storedKeys.map((key) => this.#call.backend.inbox.erase(key)));
  }

  async #store(key: string, content: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<SentFile> {
    const { versionId } = await this.#call.backend.store(key, content);
    this.#storedKeys.push(key);
    return { key, versionId };
  }
}
