import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { MediaUnderstood } from "@mediabus/core/events/message-events";
import { findKey } from "@mediabus/core/operations/keys";
import { tenantKeyOf } from "@mediabus/core/tenant";
import { accountOf } from "@mediabus/core/usage/ledger";
import { openDataFolder } from "@mediabus/runtime/runner/data-folder";
import { openKeys } from "@mediabus/runtime/runner/keys";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/scratch-folder.ts";

// What each version of `serve` left when it was killed at work, with its databases as SQL. None is ever regenerated.
const answersOf = (version: number) =>
  JSON.parse(readFileSync(join(import.meta.dirname, `serve-v${version}/answers.json`), "utf8"));
const answers = answersOf(1);

/** The folder, and the records of each table as they were written. */
function restore(version = 1) {
  const sample = join(import.meta.dirname, `serve-v${version}`);
  const path = scratchFolder();
  cpSync(join(sample, "files"), join(path, "files"), { recursive: true });
  const written = {};
  for (const name of ["mediabus", "keys"]) {
    using database = new DatabaseSync(join(path, `${name}.db`));
    database.exec(readFileSync(join(sample, `${name}.sql`), "utf8"));
    for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE sql LIKE '%row TEXT%'").all()) {
      const rows = database.prepare(`SELECT row FROM ${name}`).all();
      written[name] = rows.map(({ row }) => JSON.parse(row));
    }
  }
  return { path, written };
}

test("every row is read whole", async () => {
  const { path, written } = restore();
  using folder = await openDataFolder(path);
  for (const [name, table] of Object.entries(folder.tables)) {
    expect(written[name], name).not.toEqual([]);
    // Losses were a list of sentences, of which these rows have none.
    const today = written[name].map((row) => (name === "tasks" ? row : { ...row, warnings: row.warnings?.[0] }));
    expect(table.where("true"), name).toEqual(today);
  }
  const owned = written.objects.map((object) => ({ ...object, owner: expect.any(String) }));
  expect(written.objects.map(({ uri }) => folder.objects.get(uri))).toEqual(owned);
  const files = written.objects.filter(({ file }) => file).reduce((sum, { bytes }) => sum + bytes, 0);
  expect(folder.objects.bytesOf(tenantKeyOf("acme")), "its files count against their tenant").toBeGreaterThan(files);
});

test("a result, a track and a day's costs are what callers were given", async () => {
  using folder = await openDataFolder(restore().path);
  const { result, task, usage } = answers;
  expect(JSON.parse(folder.objects.get(result.resultUri).text)).toEqual(result);
  expect(readFileSync(folder.objects.fileOf(task.tracks[0].uri).path)).toHaveLength(task.tracks[0].bytes);
  expect(await folder.ledger.spentOn(accountOf("acme"), usage.days[0].day)).toBe(usage.costUsd * 1e9);
});

test("a key still names its tenant, and links keep their secret", async () => {
  const { path, written } = restore();
  using keys = openKeys(path);
  const { tenant, scopes, expires } = await findKey(answers.key, keys);
  expect([tenant, scopes, expires]).toEqual(["acme", undefined, undefined]);
  expect(keys.linkSecret()).toBe(written.secrets[0].hex);
});

describe("version 2", () => {
  const { key, webhook, result } = answersOf(2);

  test("every row is read whole, those of events, webhooks and upload links too", async () => {
    const { path, written } = restore(2);
    using folder = await openDataFolder(path);
    for (const [name, table] of Object.entries({ ...folder.tables, ...folder.serverTables }))
      expect(table.where("true"), name).toEqual(written[name]);
    for (const name of ["jobs", "events", "bookmarks", "dispatches", "uploadLinks"])
      expect(written[name], name).not.toEqual([]);
    expect(folder.serverTables.webhooks.where("true")).toMatchObject([{ id: webhook.id, secret: webhook.secret }]);
  });

  test("a result with files and losses is what its caller was given", async () => {
    using folder = await openDataFolder(restore(2).path);
    expect(result.attachments).toMatchObject([{ files: [{}, {}], losses: [{ code: "unreadFile" }] }]);
    expect(MediaUnderstood.parse(JSON.parse(folder.objects.get(result.resultUri).text))).toEqual(result);
  });

  test("a key keeps its scopes and its last day", async () => {
    using keys = openKeys(restore(2).path);
    expect(await findKey(key, keys)).toMatchObject({ tenant: "acme", scopes: ["send", "read"], expires: "2099-12-31" });
  });
});
