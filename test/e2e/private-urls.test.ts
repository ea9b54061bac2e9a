import { readFile } from "node:fs/promises";
import { GetObjectCommand, ListObjectVersionsCommand } from "@aws-sdk/client-s3";
import { connect } from "mediabus";
import { afterAll, expect, test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const photo = await readFile(await fixture("photo.png"));
const gone = new Set(["/late.png"]);
const host = await startVendorServer(({ path }) => {
  if (path.endsWith(".png")) return gone.has(path) ? { status: 404 } : { body: photo };
});
const image = { attachments: { mode: "all", maxAttachments: 9 }, localFallback: false };
const models = [{ provider: "openai", baseUrl: `${host.url}/v1` }];
const stack = await startTestStack({
  config: { tools: { media: { urls: { allowHosts: ["127.0.0.1"] }, image: { ...image, models } } } },
});
afterAll(() => stack.stop().finally(host.stop));
const mediabus = await connect({ stage: "local", endpoint: stack.endpoint });

/** The folder of every version of every object that holds a planted secret. */
async function holders() {
  const found = [];
  for (const Bucket of [stack.inboxBucket, stack.resultsBucket]) {
    const { Versions = [] } = await stack.s3.send(new ListObjectVersionsCommand({ Bucket }));
    for (const { Key, VersionId } of Versions) {
      const object = await stack.s3.send(new GetObjectCommand({ Bucket, Key, VersionId })).catch(() => undefined);
      if ((await object?.Body.transformToString())?.includes("planted")) found.push(Key.split("/")[0]);
    }
  }
  return found;
}

test("a URL's secrets reach its host, and are kept only until it has given its file", async () => {
  const { messageId } = await mediabus.send({
    attachments: [
      `${host.url.replace("//", "//me:planted@")}/a.png`,
      `${host.url}/file/bot123:planted/b.png`,
      `${host.url}/late.png?token=planted`,
      `${host.url}/plain.png`,
    ],
  });
  const outcomes = async () =>
    (await mediabus.waitForResult(messageId)).attachments.map(({ uri, reason }) => [uri.replace(host.url, ""), reason]);

  expect(await outcomes()).toEqual([
    ["/a.png", undefined],
    ["/file/b.png", undefined],
    ["/late.png", "notFound"],
    ["/plain.png", undefined],
  ]);
  const fetched = (name) => host.requests.filter(({ path }) => path.endsWith(name));
  expect(fetched("/a.png")).toMatchObject([{ headers: { authorization: `Basic ${btoa("me:planted")}` } }]);
  await expect.poll(holders, { timeout: 20_000 }).toEqual(["urls"]);

  gone.clear();
  await mediabus.messages.retry(messageId);

  expect((await outcomes()).map(([, reason]) => reason)).toEqual([undefined, undefined, undefined, undefined]);
  expect(fetched("/b.png")).toMatchObject([{ path: "/file/bot123:planted/b.png" }]);
  expect(fetched("/late.png").map(({ query }) => query.token)).toEqual(["planted", "planted"]);
  await expect.poll(holders, { timeout: 20_000 }).toEqual([]);
});
