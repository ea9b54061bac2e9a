import { createHash, randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { open, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { Failure } from "@mediabus/core/failure";
import * as z from "zod";
import { Rows } from "./rows.ts";

const StoredObject = z.object({
  formatVersion: z.literal(1),
  uri: z.string(),
  bytes: z.number(),
  writtenAt: z.number(),
  contentType: z.string().optional(),
  durationSeconds: z.number().optional(),
  /** An object is either text, which is held here, or a file in the folder. */
  text: z.string().optional(),
  file: z.object({ name: z.string(), sha256: z.string() }).optional(),
});
export type StoredObject = z.infer<typeof StoredObject>;

type Facts = Pick<StoredObject, "contentType" | "durationSeconds">;
export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const fileName = /^[\da-f-]{36}\.bin$/;

/**
 * What the buckets hold on the stack. A file has a random name, and is whole on disk before a row points to it. So a
 * crash can leave a file too many, but never a row without its file.
 */
export class Objects {
  readonly #folder: string;
  readonly #rows: Rows<StoredObject>;

  constructor(database: DatabaseSync, folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.#folder = folder;
    const idOf = ({ uri }: StoredObject): string => uri;
    this.#rows = new Rows(database, { name: "objects", schema: StoredObject, idOf, indexed: ["writtenAt"] });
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
    return file && { path: join(this.#folder, file.name), sha256: file.sha256 };
  }

  putText(uri: string, text: string): void {
    this.#rows.put({ formatVersion: 1, uri, bytes: Buffer.byteLength(text), writtenAt: Date.now(), text });
  }

  /** `isFinal` keeps a file that is already there, and refuses other content in its place. */
  async putFile(uri: string, content: Chunks, { isFinal, ...facts }: Facts & { isFinal?: true } = {}): Promise<void> {
    const name = `${randomUUID()}.bin`;
    let unused: string | undefined = join(this.#folder, name);
    try {
      const { bytes, sha256 } = await this.#write(unused, content);
      const earlier = this.fileOf(uri);
      if (earlier?.sha256 === sha256) return;
      if (earlier && isFinal) throw new Failure("badRequest", "Another file was sent here. Ask for a new upload.");
      this.#rows.put({ formatVersion: 1, uri, bytes, writtenAt: Date.now(), ...facts, file: { name, sha256 } });
      unused = earlier?.path;
    } finally {
      if (unused) await rm(unused, { force: true });
    }
  }

  async delete(uri: string): Promise<void> {
    const file = this.fileOf(uri);
    this.#rows.delete(uri);
    if (file) await rm(file.path, { force: true });
  }

  async deleteOlderThan(time: number): Promise<void> {
    for (;;) {
      const old = this.#rows.where("row->>'writtenAt' < ? LIMIT 100", time);
      if (old.length === 0) return;
      for (const { uri } of old) await this.delete(uri);
    }
  }

  /** Removes the files that a crash left. No write may be under way. */
  async deleteStrays(): Promise<void> {
    const kept = new Set(this.#rows.where("row->>'file' IS NOT NULL").map(({ file }) => file?.name));
    const strays = (await readdir(this.#folder)).filter((name) => fileName.test(name) && !kept.has(name));
    for (const name of strays) await rm(join(this.#folder, name));
  }

  async #write(path: string, content: Chunks): Promise<{ bytes: number; sha256: string }> {
    const hash = createHash("sha256");
    let bytes = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of content) {
        hash.update(chunk);
        bytes += chunk.length;
        yield chunk;
      }
    }
    await writeFile(path, measured(), { mode: 0o600, flush: true }).catch((error) => {
      throw error.code === "ENOSPC" ? new Failure("unavailable", "The server's disk is full.") : error;
    });
    await using folder = await open(this.#folder);
    await folder.sync();
    return { bytes, sha256: hash.digest("hex") };
  }
}
