import { fdatasyncSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { deferSyncs, openDatabase, purgeLog } from "./database.ts";

vi.mock("node:fs", { spy: true });

test("the log is synced once for any number of writes, and not at all for none", () => {
  using database = openDatabase(scratchFolder(), "a.db");
  database.exec("CREATE TABLE notes (text)");
  using sync = deferSyncs(database);
  const syncs = () => {
    vi.mocked(fdatasyncSync).mockClear();
    sync();
    return vi.mocked(fdatasyncSync).mock.calls.length;
  };

  expect(syncs()).toBe(0);
  database.exec("INSERT INTO notes VALUES ('a'); INSERT INTO notes VALUES ('b')");
  expect([syncs(), syncs()]).toEqual([1, 0]);
  expect(database.prepare("PRAGMA checkpoint_fullfsync").get(), "for macOS").toEqual({ checkpoint_fullfsync: 1 });
});

test("purging says so when a reader still needs the log", () => {
  const folder = scratchFolder();
  using database = openDatabase(folder, "a.db");
  using reader = openDatabase(folder, "a.db");
  database.exec("CREATE TABLE notes (text); INSERT INTO notes VALUES ('a')");
  reader.exec("BEGIN; SELECT * FROM notes");
  database.exec("DELETE FROM notes");
  expect(purgeLog(database)).toBe(false);
  reader.exec("ROLLBACK");
  expect(purgeLog(database)).toBe(true);
});
