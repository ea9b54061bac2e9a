import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { callerOf, formOf } from "../http/caller.ts";
import { englishNote } from "../support/cli.ts";
import { attached, mailOf } from "../support/containers.ts";
import { zipOf } from "../support/documents/office.ts";
import { startTestStack } from "../support/stack.ts";
import { everythingStored, leftIn } from "../support/stored.ts";
import { temporaryServe } from "../support/temporary-serve.ts";

// The chat is too long to fit in a row, so that it is stored as an object too.
const chat = zipOf({ "chat.txt": "Planted words. ".repeat(400), "note.opus": readFileSync(englishNote) });
const mail = mailOf("Subject: Our chat", [attached("chat.zip", chat)]);
const wholeText =
  /^Subject: Our chat.*# File: chat.zip\/chat.txt\n\nPlanted.*# File: chat.zip\/note.opus\n\nThe weather is lovely/s;

test("on the stack, a mail's files are read by their kinds' workers, and erased with it", {
  timeout: 300_000,
}, async () => {
  const stack = await startTestStack({});
  onTestFinished(stack.stop);
  await stack.upload("uploads/mail", mail);
  const { messageId, attachments, transcript } = (await stack.nextEvent(() => true, { timeoutMs: 280_000 })).detail;
  expect(attachments[0].text).toMatch(wholeText);
  expect([attachments[0].files.map(({ kind }) => kind), transcript]).toEqual([
    ["document", "document", "audio"],
    undefined,
  ]);

  await stack.waitFor("the outbox", async () => !(await everythingStored(stack)).join().includes('"outbox"'));
  expect((await everythingStored(stack)).filter((text) => text.startsWith("work/"))).toHaveLength(3);
  await stack.invoke("api", { operation: "erase", arguments: { messageId }, context: {} });
  expect(leftIn(await everythingStored(stack))).toEqual([]);
});

test("`serve` reads them too, and keeps nothing of them once the message is erased", { timeout: 300_000 }, async () => {
  await using running = new AsyncDisposableStack();
  const serve = await temporaryServe(running);
  const caller = callerOf(serve.url);
  const sent = await caller.ok("POST", "/v1/messages?wait=60", formOf({ file: new File([mail], "mail.eml") }));
  expect(sent.attachments[0].text).toMatch(wholeText);

  await caller.ok("DELETE", `/v1/messages/${sent.messageId}`);
  await serve.stop();
  const files = readdirSync(serve.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  expect(stored.join()).not.toMatch(/Planted words|weather is lovely|note\.opus|OggS/);
});
