import { createHash } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import { Failure } from "@mediabus/core/failure";
import { ownerOfSentFile } from "@mediabus/core/intake/sent-files";
import { DiskFull, isDiskFull } from "@mediabus/core/storage/disk-full";
import { tenantKeyOf } from "@mediabus/core/tenant";
import * as z from "zod";
import { inTransaction } from "./database.ts";
import { Rows } from "./rows.ts";
import type { Chunks, Shelf } from "./shelves.ts";

const StoredObject = z.object({
  formatVersion: z.literal(1),
  uri: z.string(),
  bytes: z.number(),
  writtenAt: z.number(),
  /** The key of the tenant that it counts against, or blank. Version 1 of the folder had none. */
  owner: z.string().optional(),
  contentType: z.string().optional(),
  durationSeconds: z.number().optional(),
  metadata: z.record(z.string(), z.string()).optional(),
  /** An object is either text, which is held here, or a file on the shelf. */
  text: z.string().optional(),
  file: z.object({ name: z.string(), sha256: z.string() }).optional(),
});
export type StoredObject = z.infer<typeof StoredObject>;

interface Writing extends Pick<StoredObject, "owner" | "contentType" | "durationSeconds" | "metadata"> {
  /** Refuses to write where a file is already. */
  isFinal?: true;
  /** Writes that must happen with this one, or not at all. */
  alongside?(): void;
}

/** What the buckets hold on the stack. */
export class Objects {
  readonly #database: DatabaseSync;
  readonly #shelf: Shelf;
  readonly #rows: Rows<StoredObject>;
  readonly #bytesByOwner = new Map<string | undefined, number>();
  readonly #watchers: ((uri: string) => void)[] = [];
  /** Whose an object is that was not said to be anyone's. */
  readonly tenantOf: (object: Pick<StoredObject, "uri">) => string | undefined;

  constructor(database: DatabaseSync, shelf: Shelf, tenantOf: Objects["tenantOf"]) {
    this.#database = database;
    this.tenantOf = tenantOf;
    this.#shelf = shelf;
    const idOf = ({ uri }: StoredObject): string => uri;
    this.#rows = new Rows(database, { name: "objects", schema: StoredObject, idOf, indexed: ["writtenAt"] });
    database.exec("CREATE INDEX IF NOT EXISTS objects_owner ON objects (row->>'owner', row->>'bytes')");
  }

  bytesOf(owner: string): number {
    const sum = "SELECT total(row->>'bytes') AS bytes FROM objects WHERE row->>'owner' = ?";
    const bytes = this.#bytesByOwner.get(owner) ?? Number(this.#database.prepare(sum).get(owner)?.bytes);
    this.#bytesByOwner.set(owner, bytes);
    return bytes;
  }

  watchDeletions(watcher: (uri: string) => void): void {
    this.#watchers.push(watcher);
  }

  get(uri: string): StoredObject | undefined {
    return this.#rows.get(uri);
  }

  startingWith(prefix: string): StoredObject[] {
    return this.#rows.startingWith(prefix);
  }

  /** Nothing for text, or for what is not there. */
  fileOf(uri: string): { path: string; sha256: string } | undefined {
    const file = this.get(uri)?.file;
    return file && { path: this.#shelf.pathOf(file.name), sha256: file.sha256 };
  }

  putText(uri: string, text: string, { alongside, owner }: Writing = {}): void {
    this.#put({ uri, owner, bytes: Buffer.byteLength(text), text }, alongside);
  }

  async putFile(uri: string, content: Chunks, { isFinal, alongside, ...facts }: Writing = {}): Promise<void> {
    const { bytes, ...file } = await this.#write(content);
    let unused: string | undefined = file.name;
    try {
      const earlier = this.get(uri)?.file;
      if (earlier && isFinal) throw new Failure("conflict", "A file is here already.");
      if (earlier?.sha256 === file.sha256) return;
      this.#put({ uri, bytes, ...facts, file }, alongside);
      unused = earlier?.name;
    } finally {
      if (unused) await this.#shelf.remove(unused);
    }
  }

  async delete(uri: string): Promise<void> {
    const object = this.get(uri);
    if (!object) return;
    this.#rows.delete(uri);
    this.#count(object, -1);
    for (const watcher of this.#watchers) watcher(uri);
    if (object.file) await this.#shelf.remove(object.file.name);
  }

  async deleteOlderThan(time: number): Promise<void> {
    for (;;) {
      const old = this.#rows.where("row->>'writtenAt' < ? LIMIT 100", time);
      if (old.length === 0) return;
      for (const { uri } of old) await this.delete(uri);
    }
  }

  /** Removes those of these files that a crash left with no row. No write may be under way. */
  async deleteStrays(names: string[]): Promise<void> {
    const kept = new Set(this.#rows.where("row->>'file' IS NOT NULL").map(({ file }) => file?.name));
    for (const name of names) if (!kept.has(name)) await this.#shelf.remove(name);
  }

  /** Migrates the objects of version 1. */
  findOwners(): void {
    const next = (): StoredObject[] => this.#rows.where("row->>'owner' IS NULL LIMIT 100");
    for (let some = next(); some.length > 0; some = next()) {
      for (const object of some) this.#rows.put({ ...object, owner: this.#ownerOf(object) });
    }
  }

  #ownerOf(object: Pick<StoredObject, "uri">): string {
    const tenant = this.tenantOf(object);
    return tenant ? tenantKeyOf(tenant) : (ownerOfSentFile(object.uri) ?? "");
  }

  #put(object: Omit<StoredObject, "formatVersion" | "writtenAt">, alongside?: () => void): void {
    const row = {
      formatVersion: 1 as const,
      writtenAt: Date.now(),
      ...object,
      owner: object.owner ?? this.#ownerOf(object),
    };
    const earlier = this.get(row.uri);
    inTransaction(this.#database, () => {
      this.#rows.put(row);
      alongside?.();
    });
    if (earlier) this.#count(earlier, -1);
    this.#count(row, 1);
  }

  #count({ owner, bytes }: StoredObject, sign: 1 | -1): void {
    const known = this.#bytesByOwner.get(owner);
    if (known !== undefined) this.#bytesByOwner.set(owner, known + sign * bytes);
  }

  async #write(content: Chunks): Promise<{ name: string; bytes: number; sha256: string }> {
    const hash = createHash("sha256");
    let bytes = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of content) {
        hash.update(chunk);
        bytes += chunk.length;
        yield chunk;
      }
    }
    const name = await this.#shelf.add(measured()).catch((error) => {
      throw isDiskFull(error) ? new DiskFull() : error;
    });
    return { name, bytes, sha256: hash.digest("hex") };
  }
}
