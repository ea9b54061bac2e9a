import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { understandOne } from "../support/containers.ts";
import { zipOf } from "../support/documents/office.ts";
import { fixture, noOcr, readDocument } from "../support/documents/read.ts";
import { temporaryServe } from "../support/temporary-serve.ts";

const password = "gärten";

describe.for([
  ["locked.pdf", "Raffle"],
  ["locked-rules.doc", "Dogs are ~~not~~ allowed"],
  ["locked-rules.docx", "Dogs are ~~not~~ allowed"],
  ["locked-accounts.xls", "| -1,234.50 | 2025-03-01 |"],
  ["locked-accounts.xlsx", "| -1,234.50 | 2025-03-01 |"],
])("%s", ([name, words]) => {
  const read = (given) => readDocument(fixture(name), { ...noOcr, password: given });

  test("opens with its password", async () => {
    expect((await read(password)).text).toContain(words);
  });

  test.for([
    [undefined, "needs a password"],
    ["garden", "password does not open"],
  ])("with %s, says what is wrong", async ([given, cause]) => {
    await expect(read(given)).rejects.toMatchObject({ reason: "encrypted", message: expect.stringContaining(cause) });
  });
});

test("a document that needs none is read all the same", async () => {
  expect((await readDocument(fixture("rules.doc"), { ...noOcr, password })).text).toContain("Garden rules");
});

test("it opens the documents in a zip too", async () => {
  const options = { document: { password } };
  const { text } = await understandOne(zipOf({ "bill.pdf": fixture("locked.pdf") }), {}, { options });
  expect(text).toContain("Raffle");
});

test("through serve it is in no answer, log or file, and its reading is not reused", async () => {
  await using running = new AsyncDisposableStack();
  const server = await temporaryServe(running);
  async function send(options) {
    const body = new FormData();
    body.set("options", JSON.stringify(options));
    body.set("file", new Blob([fixture("locked.pdf")]), "bill.pdf");
    return (await fetch(`${server.url}/v1/messages?wait=60`, { method: "POST", body })).text();
  }

  const opened = await send({ document: { password } });
  expect(opened).toContain("Raffle");
  expect(JSON.parse(await send({})).attachments).toMatchObject([{ outcome: "failed", reason: "encrypted" }]);
  const holders = () =>
    readdirSync(server.data, { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(password),
    );
  await vi.waitFor(() => expect(holders()).toEqual([]));
  expect(JSON.stringify([opened, await server.stop()])).not.toContain(password);
});
