import { readFileSync } from "node:fs";
import { packagePath } from "@mediabus/toolchain/package-path";
import { expect, onTestFinished, test } from "vitest";
import { englishNote } from "../support/cli.ts";
import { mailOf, pdfWithFiles, understandOne } from "../support/containers.ts";
import { zipOf } from "../support/documents/office.ts";
import { scanned } from "../support/documents/pdf.ts";
import { fixture, generate, moving } from "../support/fixtures.ts";
import { needShared, sharedPath } from "../support/shared.ts";
import { spoken } from "../support/speech.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const chat = zipOf({
  "chat.txt": "See you there.",
  "note.opus": readFileSync(englishNote),
  "photo.png": readFileSync(await fixture("photo.png")),
});

test("each file obeys its own kind's enabled and scope, and one that is kept out is not named to a model", async () => {
  const scope = { rules: [{ action: "deny", match: { chatType: "group" } }] };
  const { files, body, text } = await understandOne(
    chat,
    { audio: { enabled: false }, image: { scope } },
    { chatType: "group" },
  );
  expect(files.slice(1)).toEqual([
    { filename: "note.opus", kind: "audio", outcome: "skipped", reason: "disabled" },
    { filename: "photo.png", kind: "image", outcome: "skipped", reason: "scope" },
  ]);
  expect(text).toBe("# File: chat.txt\n\nSee you there.");
  expect(body).toContain("[Incomplete: 2 of the files: Its text went unread: its kind is not read in this chat.]");
});

test("no vendor gets a file from inside another", { timeout: 300_000 }, async () => {
  const vendor = await startVendorServer(() => ({ json: { text: "From the vendor." } }));
  onTestFinished(vendor.stop);
  const read = (localFallback) => {
    const audio = { localFallback, models: [{ provider: "openai", model: "ears", baseUrl: vendor.url }] };
    return understandOne(chat, { audio, image: { enabled: false } });
  };
  expect((await read(true)).text).toMatch(/# File: note.opus\n\nThe weather is lovely today/);
  expect((await read(false)).files[1]).toMatchObject({ outcome: "skipped", reason: "noModel" });
  expect(vendor.requests).toEqual([]);
});

test("a file may have children of its own: a video's sound, and a scan's parts", { timeout: 300_000 }, async () => {
  const clip = await generate("spoken.mp4", [...moving(4), ...spoken("english")]);
  const scan = pdfWithFiles(
    await Promise.all([scanned(["Open on Monday"]), scanned(["Closed on Friday"])]),
    "Our terms.",
  );
  const media = { image: { localCaption: false }, document: { timeoutSeconds: 29 } };
  const { text, attempts } = await understandOne(zipOf({ "clip.mp4": readFileSync(clip), "scan.pdf": scan }), media);
  expect(text).toMatch(
    /clip.mp4\n\nSpeech: The weather is lovely.*scan.pdf\n\nOpen on Monday\n\nClosed on Friday.*Our terms/s,
  );
  expect(attempts.filter(({ file }) => file === 1).map(({ part }) => part)).toEqual([1, 2]);
  expect((await understandOne(scan, media)).text).toMatch(
    /^Open on Monday\n\nClosed on Friday\n\n# File: terms.txt\n\nOur terms/,
  );
});

test("a picture that lies in a mail's body is read in its place", { timeout: 300_000 }, async () => {
  const sign = readFileSync(packagePath("packages/cli/sample/sign.png")).toString("base64");
  const bodies = ["<p>Nothing yet.", `<p>See <p><img src="data:image/png;base64,${sign}"><p>Bye`];
  const mails = bodies.map(
    (body) =>
      `From a@example.org Sat Jan  2 10:00:00 2027\n${mailOf("Subject: Hi", [["Content-Type: text/html", body]])}`,
  );
  const { text, losses } = await understandOne(mails.join("\n"));
  expect([text, losses]).toEqual([expect.stringMatching(/See\n\n.*platform 4.*\n\nBye$/is), undefined]);
});

test.for(["eml-base64-body.eml", "zip-chat-export.zip"])(
  "%s comes out right",
  { timeout: 300_000 },
  async (name, context) => {
    needShared(context);
    const cases = JSON.parse(readFileSync(sharedPath("media/field/cases.json"), "utf8"));
    const { mustMatch, mustNotMatch } = cases.find(({ file }) => file === name);
    const { text, losses } = await understandOne(readFileSync(sharedPath("media/field", name)));
    for (const pattern of mustMatch) expect(text).toMatch(new RegExp(pattern, "u"));
    for (const pattern of mustNotMatch) expect(text).not.toMatch(new RegExp(pattern, "u"));
    expect(losses).toBeUndefined();
  },
);
