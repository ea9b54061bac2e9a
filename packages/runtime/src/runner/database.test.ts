import { statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { deferSyncs, openDatabase } from "./database.ts";

test("a sync commits to the log once for any number of writes, and not at all for none", () => {
  const folder = scratchFolder();
  using database = openDatabase(folder, "a.db", "exclusive");
  database.exec("CREATE TABLE notes (text)");
  const sync = deferSyncs(database);
  const logBytes = () => statSync(join(folder, "a.db-wal")).size;
  const commits = () => {
    const before = logBytes();
    sync();
    return logBytes() > before;
  };

  expect(commits()).toBe(false);
  database.exec("INSERT INTO notes VALUES ('a'); INSERT INTO notes VALUES ('b')");
  expect([commits(), commits()]).toEqual([true, false]);
  database.exec("DELETE FROM notes");
  database.close();
  expect(sync).not.toThrow();
});
