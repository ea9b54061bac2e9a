import { randomUUID } from "node:crypto";
import { noteUses } from "@mediabus/core/erase/shared-uploads";
import { Failure } from "@mediabus/core/failure";
import type { Place } from "@mediabus/core/http/machine";
import type { MessageAccepted } from "@mediabus/core/http/shapes";
import { messageIdOf } from "@mediabus/core/ids";
import { attachmentVersion } from "@mediabus/core/intake/attachment-path";
import { asFilename } from "@mediabus/core/intake/filename";
import { findKeyed, isRepeat } from "@mediabus/core/intake/identity";
import { type Manifest, refuseIfLong, writeManifest } from "@mediabus/core/intake/manifest";
import { withPrivatePassword } from "@mediabus/core/intake/private-password";
import { isNamedUpload, sentFilesFolder } from "@mediabus/core/intake/sent-files";
import { expectMessage } from "@mediabus/core/intake/start";
import type { MessageRow } from "@mediabus/core/message/message-row";
import { isDiskFull } from "@mediabus/core/storage/disk-full";
import { redactUrl } from "@mediabus/core/text";
import { StatusError } from "./errors.ts";
import { newFileKey, newPasswordKey, newUrlKey, type SentFile } from "./inbox-keys.ts";
import { type Exchange, takePlace } from "./route.ts";
import { hasSameContent } from "./same-content.ts";

/** A message on its way into the inbox. Unless it gets there, disposal takes back all that was stored for it. */
export class Sending implements AsyncDisposable {
  readonly #exchange: Exchange;
  readonly #place: Place | undefined;
  readonly #storedKeys: string[] = [];

  constructor(exchange: Exchange, { mayBeRepeat = false } = {}) {
    this.#exchange = exchange;
    this.#place = takePlace(exchange, mayBeRepeat);
  }

  async storeFile(filename: string | undefined, content: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<SentFile> {
    const key = newFileKey(sentFilesFolder("forms", this.#exchange.tenant), filename);
    return { ...(await this.#store(key, content)), filename: asFilename(filename) };
  }

  /** Keeps a URL's password or token out of the manifest, which lasts as long as the message. */
  async nameUrl(url: string, idempotencyKey: string | undefined): Promise<{ url: string; privateUrl?: string }> {
    if (redactUrl(url) === url || !URL.canParse(url)) return { url };
    const { key } = await this.#store(newUrlKey(url, idempotencyKey), [Buffer.from(url)]);
    return { url: redactUrl(url), privateUrl: key };
  }

  /** A repeat under an idempotency key gives the first message. */
  async send(given: Manifest): Promise<MessageAccepted> {
    const { backend, tenant } = this.#exchange;
    const { inbox } = backend;
    // The key as ingest will read it, or the two would give the message different ids.
    const idempotencyKey = given.idempotencyKey?.toWellFormed();
    const manifest = await withPrivatePassword(
      { ...given, idempotencyKey, context: { ...given.context, tenant } },
      async (password) => (await this.#store(newPasswordKey(), [Buffer.from(password)])).key,
    );
    const bytes = writeManifest(manifest);
    refuseIfLong(bytes);
    const keyed = await findKeyed(manifest, backend);
    const first = keyed?.known && (await this.#repeated(keyed.known, manifest));
    const named = manifest.attachments.flatMap(({ path }) => (path ? attachmentVersion(path, inbox.bucket).key : []));
    // Uploads are not ours to take back, so they go in a manifest all the same, by which erasing will find them.
    if (first && !named.some(isNamedUpload)) return first;
    if (!first) this.#place?.confirm();

    const key = `messages/http/${randomUUID()}.json`;
    // A write that seems to fail may have happened, and then the message needs its files.
    const claims = this.#storedKeys.splice(0);
    const { versionId } = await backend.store(key, [bytes], { tenant, claims }).catch((error) => {
      if (error instanceof Failure || isDiskFull(error)) this.#storedKeys.push(...claims);
      throw error;
    });
    const messageId = keyed?.messageId ?? messageIdOf(inbox.bucket, key, versionId);
    const input = { uri: inbox.uriOf(key), key, versionId };
    const row = first ? undefined : await expectMessage(messageId, input, manifest.context, backend);
    await noteUses(named, key, backend.results);
    return first ?? (row && isRepeat(input, row) ? this.#repeated(row, manifest) : { messageId, input });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#place?.[Symbol.dispose]();
    await Promise.all(this.#storedKeys.map((key) => this.#exchange.backend.inbox.erase(key)));
  }

  async #repeated(
    { messageId, input, erasedAt }: Pick<MessageRow, "messageId" | "input" | "erasedAt">,
    repeat: Manifest,
  ): Promise<MessageAccepted> {
    if (erasedAt) {
      throw new StatusError(410, "notFound", "The message with this idempotency key was erased. Use a new key.");
    }
    if (await hasSameContent(input, repeat, this.#exchange.backend.inbox)) return { messageId, input };
    throw new Failure("conflict", "This idempotency key was used for a message with other content. Use a new key.");
  }

  async #store(key: string, content: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<SentFile> {
    const { backend, tenant } = this.#exchange;
    const { versionId } = await backend.store(key, content, { tenant, isLoose: true });
    this.#storedKeys.push(key);
    return { key, versionId };
  }
}
