import { expect, test } from "vitest";
import { attachmentVersion } from "./attachment-path.ts";
import { openAsOf } from "./pin-version.ts";

/** `a@-2` is the content `a`, written two seconds before the manifest. With no content, the key was deleted. No other manifest has named any. */
async function meantAmong(written: string) {
  const versions = written.split(" ").map((versionId) => {
    const [content, seconds] = versionId.split("@");
    // As under a KMS key, where no two are the same.
    return { versionId, etag: content ? crypto.randomUUID() : undefined, writtenAt: Number(seconds) * 1000 };
  });
  const open = async (_key, versionId) => ({ versionId, bytes: 1, read: async () => Buffer.from(versionId[0]) });
  const stores = { inbox: { versionsOf: async () => versions, open }, results: { getText: async () => undefined } };
  return openAsOf("key", async () => 0, stores).then(
    (file) => file?.versionId,
    ({ reason }) => reason,
  );
}

test.for([
  ["a@-90 b@-1 c@1", "b@-1"],
  ["a@-9 b@-1 c@1", "ambiguous"],
  ["a@1 b@62", "a@1"],
  ["a@0 b@1", "a@0"],
  ["a@-1 @1", "a@-1"],
  ["a@-1 @0", "a@-1"],
  ["a@-9 @-5 b@2 c@63", "b@2"],
  ["a@-9 @-5", undefined],
  ["a@0 b@0", "ambiguous"],
  ["a@-1 b@0", "ambiguous"],
  ["a@-60 b@0 c@5", "ambiguous"],
  ["a@-61 b@0", "b@0"],
  ["a@-1 a@0", "a@0"],
])("among %s a manifest means %s", async ([versions, meant]) => {
  expect(await meantAmong(versions)).toBe(meant);
});

test.for([
  ["attachments/a?b.ogg", { key: "attachments/a?b.ogg" }],
  ["s3://inbox/attachments/a?b.ogg?versionId=x.Y_1", { key: "attachments/a?b.ogg", versionId: "x.Y_1" }],
  ["attachments/a?VersionId=3%2FL4%2Bk", { key: "attachments/a", versionId: "3/L4+k" }],
])("%s is %j", ([path, named]) => {
  expect(attachmentVersion(path, "inbox")).toEqual(named);
});

test.for(["", "undefined", "a&b=c"])("the version %j is refused", (versionId) => {
  expect(() => attachmentVersion(`attachments/a?versionId=${versionId}`, "inbox")).toThrow("x-amz-version-id");
});
