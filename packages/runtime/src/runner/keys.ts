import { randomBytes } from "node:crypto";
import { KeyRow, type KeyStore } from "@mediabus/core/api/access-keys";
import * as z from "zod";
import { openDatabase } from "./database.ts";
import { Rows } from "./rows.ts";

const Secret = z.object({ formatVersion: z.literal(1), id: z.string(), hex: z.string() });

export interface FolderKeys extends KeyStore, Disposable {
  /** Signs links to files, which so outlast a restart. */
  linkSecret(): string;
}

/** They have a database of their own, so that a command can change them beside a running server. */
export function openKeys(folder: string): FolderKeys {
  const database = openDatabase(folder, "keys.db");
  const keys = new Rows(database, { name: "keys", schema: KeyRow, idOf: ({ id }) => id });
  const secrets = new Rows(database, { name: "secrets", schema: Secret, idOf: ({ id }) => id });
  return {
    get: async (id) => keys.get(id),
    put: async (row) => keys.put(row),
    list: async () => keys.where("true"),
    linkSecret() {
      const known = secrets.get("links")?.hex;
      const hex = known ?? randomBytes(32).toString("hex");
      if (!known) secrets.put({ formatVersion: 1, id: "links", hex });
      return hex;
    },
    [Symbol.dispose]: () => database.close(),
  };
}
