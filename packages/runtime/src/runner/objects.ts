import { createHash } from "node:crypto";
import type { DatabaseSync } from "node:sqlite";
import { Failure } from "@mediabus/core/failure";
import * as z from "zod";
import { Rows } from "./rows.ts";
import type { Chunks, Shelf } from "./shelves.ts";

const StoredObject = z.object({
  formatVersion: z.literal(1),
  uri: z.string(),
  bytes: z.number(),
  writtenAt: z.number(),
  contentType: z.string().optional(),
  durationSeconds: z.number().optional(),
  metadata: z.record(z.string(), z.string()).optional(),
  /** An object is either text, which is held here, or a file on the shelf. */
  text: z.string().optional(),
  file: z.object({ name: z.string(), sha256: z.string() }).optional(),
});
export type StoredObject = z.infer<typeof StoredObject>;

type Facts = Pick<StoredObject, "contentType" | "durationSeconds" | "metadata">;

/** What the buckets hold on the stack. */
export class Objects {
  readonly #shelf: Shelf;
  readonly #rows: Rows<StoredObject>;

  constructor(database: DatabaseSync, shelf: Shelf) {
    this.#shelf = shelf;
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
    return file && { path: this.#shelf.pathOf(file.name), sha256: file.sha256 };
  }

  putText(uri: string, text: string): void {
    this.#rows.put({ formatVersion: 1, uri, bytes: Buffer.byteLength(text), writtenAt: Date.now(), text });
  }

  /** `isFinal` refuses to write where a file is already. */
  async putFile(uri: string, content: Chunks, { isFinal, ...facts }: Facts & { isFinal?: true } = {}): Promise<void> {
    const { bytes, ...file } = await this.#write(content);
    let unused: string | undefined = file.name;
    try {
      const earlier = this.get(uri)?.file;
      if (earlier && isFinal) throw new Failure("conflict", "A file is here already.");
      if (earlier?.sha256 === file.sha256) return;
      this.#rows.put({ formatVersion: 1, uri, bytes, writtenAt: Date.now(), ...facts, file });
      unused = earlier?.name;
    } finally {
      if (unused) await this.#shelf.remove(unused);
    }
  }

  async delete(uri: string): Promise<void> {
    const file = this.get(uri)?.file;
    this.#rows.delete(uri);
    if (file) await this.#shelf.remove(file.name);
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
      throw error.code === "ENOSPC" ? new Failure("unavailable", "The server's disk is full.") : error;
    });
    return { name, bytes, sha256: hash.digest("hex") };
  }
}
