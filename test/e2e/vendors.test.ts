import { readFile } from "node:fs/promises";
import { afterAll, expect, test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";

// The real worker bundle, in which the AWS SDK is loaded on demand, against a stand-in for the vendors.
const vendor = await startVendorServer();
const media = {
  image: { models: [{ provider: "amazon-bedrock", baseUrl: vendor.url }] },
  audio: { models: [{ provider: "elevenlabs", baseUrl: vendor.url }], words: true, speakers: true },
};
const stack = await startTestStack({ config: { tools: { media } } });
afterAll(() => Promise.all([stack.stop(), vendor.stop()]));

async function understand(name) {
  await stack.upload(`uploads/${name}`, await readFile(await fixture(name)));
  return (await stack.nextEvent(({ detail }) => detail.input?.key === `uploads/${name}`)).detail.attachments[0];
}

test("Bedrock describes a photo, with no key but the worker's own credentials", async () => {
  expect(await understand("photo.jpg")).toMatchObject({
    text: "A red square.",
    model: "amazon-bedrock/global.amazon.nova-2-lite-v1:0",
  });
  expect(vendor.requests.at(-1).headers.authorization).toMatch(/^AWS4-HMAC-SHA256 .*\/bedrock\/aws4_request/);
});

test("a vendor's speakers and word times reach the event", async () => {
  const words = [
    { start: 0, end: 1, text: "Ready?", type: "word", speaker_id: "speaker_7" },
    { start: 2, end: 3, text: "Yes.", type: "word", speaker_id: "speaker_0" },
  ];
  vendor.next({ json: { text: "Ready? Yes.", words } });
  expect(await understand("voice.ogg")).toMatchObject({
    text: "Speaker 1: Ready?\nSpeaker 2: Yes.",
    segments: [
      { speaker: "1", words: [{ start: 0, end: 1, text: "Ready?" }] },
      { speaker: "2", words: [{ start: 2, end: 3, text: "Yes." }] },
    ],
  });
});
