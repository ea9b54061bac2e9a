import { describe, expect, test } from "vitest";
import { media, memoryWorld } from "../../../../test/support/memory-world.ts";
import { keyedMessageIdOf } from "../ids.ts";
import { messageOperations } from "../operations/messages.ts";
import { storedAttachment } from "./attachments.ts";
import { asFilename, filenameIn } from "./filename.ts";

const note = (words = "Hi.") => media("audio", { words });

describe("a key that several senders write to", () => {
  /**
   * `a@1` writes the words `a` to the key at the first second, and `A@2` is a manifest that names the key, or with `A!@2`
   * that version of it. Gives what each manifest got. All is written before ingest starts, which takes the last first.
   */
  async function readAfter(steps: string) {
    const world = memoryWorld({});
    const { inbox, queues } = world.services;
    const versions = new Map();
    for (const step of steps.split(" ")) {
      const [, name, isPinned, seconds] = /^(\w)(!?)@(\d+)$/.exec(step);
      const isManifest = name < "a";
      const key = isManifest ? `messages/${name}` : "attachments/voice.ogg";
      const path = `attachments/voice.ogg${isPinned && `?versionId=${name.toLowerCase()}`}`;
      world.objects.set(name, isManifest ? JSON.stringify({ MediaPaths: [path], SessionKey: name }) : note(name));
      versions.set(key, [...(versions.get(key) ?? []), { versionId: name, etag: name, writtenAt: seconds * 1000 }]);
      if (isManifest) world.deliveries.unshift({ formatVersion: 1, key, versionId: name });
    }
    const { open } = inbox;
    inbox.versionsOf = async (key) => versions.get(key) ?? [];
    inbox.open = async (_key, versionId) => ({ ...(await open(versionId)), location: { uri: versionId, versionId } });
    queues.sendArrival = async (arrival, seconds) => {
      world.clock += seconds * 1000;
      world.deliveries.push(arrival);
    };
    await world.drain();
    const got = world.events.map(
      ({ context, attachments: [{ text, reason }] }) => `${context.sessionKey}:${text ?? reason}`,
    );
    return got.sort().join(" ");
  }

  test.for([
    ["a@1 b@2 A@3 B@4", "A:ambiguous B:ambiguous"],
    ["a@1 b@2 A@100 B@101", "A:ambiguous B:ambiguous"],
    ["a@1 b@1 A@1 B@1", "A:ambiguous B:ambiguous"],
    ["a@1 A@2 b@2 B@3", "A:ambiguous B:ambiguous"],
    ["A@1 B@2 a@3 b@4", "A:ambiguous B:ambiguous"],
    ["a@1 b@2 A@3 c@4 B@5 C@6", "A:ambiguous B:ambiguous C:ambiguous"],
    ["a@1 b@2 A!@3 B@4", "A:a B:b"],
    ["a@1 A@2 b@3 B@4 c@5 C@6", "A:a B:b C:c"],
    ["a@1 A@1 b@2 B@2 c@3 C@3", "A:a B:b C:c"],
    ["a@1 A@2 B@3", "A:a B:a"],
    ["a@1 b@2 A@3 B@4 c@62 C@63", "A:ambiguous B:ambiguous C:c"],
  ])("%s gives %s", async ([steps, got]) => expect(await readAfter(steps)).toBe(got));
});

describe("an idempotency key", () => {
  const fields = { Tenant: "acme", IdempotencyKey: "917" };

  test("is a session's own", async () => {
    const world = memoryWorld({});
    for (const SessionKey of ["one", "two", undefined, "one", "two", undefined]) {
      await world.understand([note(`For ${SessionKey}`)], { ...fields, SessionKey });
    }
    expect(world.events.map(({ transcript }) => transcript)).toEqual(["For one", "For two", "For undefined"]);
    expect(world.events[0].messageId).toBe(keyedMessageIdOf("inbox", { tenant: "acme", sessionKey: " one " }, "917"));
  });

  test("that was stored as its tenant's stops a repeat from its own session, and only that", async () => {
    const world = memoryWorld({});
    const { messageId } = await world.understand([note("First")], fields);
    const row = await world.row(messageId);
    await world.services.messages.swap(row, { ...row, sessionKey: "one" });
    expect(messageId, "as released").toBe("002b8ada68de2c9a6f467fd60b245d8a");

    for (const SessionKey of ["one", "one", "two", undefined, undefined]) {
      await world.understand([note(`For ${SessionKey}`)], { ...fields, SessionKey });
    }
    expect(world.events.map(({ transcript }) => transcript)).toEqual(["First", "For two", "For undefined"]);
    const asked = { messageId: keyedMessageIdOf("inbox", { tenant: "acme", sessionKey: "one" }, "917") };
    const { details } = await messageOperations(world.services).get_message(asked, { tenant: "acme" });
    expect(details).toMatchObject({ messageId, state: "understood" });
  });
});

describe("a filename", () => {
  test("is the manifest's, else the last part of the path", async () => {
    const { attachments } = await memoryWorld({}).understand([note(), note()], {
      MediaFilenames: ["Zoë\n[Audio].oga"],
    });
    expect(attachments.map(({ filename }) => filename)).toEqual(["Zoë [Audio].oga", "0-1"]);
  });

  test.for([
    [{}, "a%20b.oga"],
    [{ filename: "plain.oga" }, "plain.oga"],
    [{ filename: "plain.oga", "mediabus-filename": "Zo%C3%AB%3F.oga" }, "Zoë?.oga"],
  ])("of an upload with %j is %s", async ([metadata, filename]) => {
    const file = { location: { uri: "s3://inbox/uploads/a%20b.oga" }, bytes: 2000, metadata };
    expect(await storedAttachment({ index: 0 }, file, { classify: async () => ({}) })).toMatchObject({ filename });
  });

  test.for([
    ["https://user:secret@example.com/a/R%C3%A9sum%C3%A9%20100%.pdf?token=a/secret#secret", "Résumé 100%.pdf"],
    ["https://example.com/", undefined],
    ["file:///home/a%23b.oga", "a#b.oga"],
    ["data:", undefined],
  ])("in %s is %s", ([uri, filename]) => expect(filenameIn(uri)).toBe(filename));

  test("keeps its spaces, and is cut between characters", () => {
    expect(asFilename("Shot  1\u202fPM\u2028x.png")).toBe("Shot  1\u202fPM x.png");
    expect(asFilename("😀".repeat(1000))).toBe(`${"😀".repeat(127)}…`);
  });
});
