import { expect, test, vi } from "vitest";
import { startVendorServer } from "../../../test/support/vendor-server.ts";
import { connect } from "./connect.ts";

const url = "https://files.example/a.ogg?token=planted";
const current = { json: { text: "", details: { features: ["privateUrls"] } } };
const older = { json: { isError: true, text: "", details: { error: { reason: "badRequest", message: "Unknown." } } } };
const denied = { status: 403, body: "<Error><Code>AccessDenied</Code></Error>" };

/** Sends each URL as a message to a stand-in for AWS, and gives the manifests and how often the stack was asked. */
async function send(urls, api, privateUrls = {}) {
  await using aws = await startVendorServer(({ method, path }) =>
    method === "POST" ? api : path.startsWith("/inbox/urls/") ? privateUrls : {},
  );
  const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
  const stack = { inboxBucket: "inbox", apiFunction: "api", region: "us-east-1", endpoint: aws.url, credentials };
  const client = await connect(stack);
  for (const url of urls) await client.upload(url);
  return {
    manifests: aws.requests.filter(({ path }) => path.startsWith("/inbox/messages/")).map(({ json }) => json()),
    questions: aws.requests.filter(({ method }) => method === "POST").length,
  };
}

test("a stack that is older, or a policy that is, still gets the whole URL, with one warning", async () => {
  using emit = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  for (const [api, privateUrls] of [[older], [{ status: 403, json: {} }], [current, denied]]) {
    expect((await send([url], api, privateUrls)).manifests).toEqual([{ MediaPaths: [null], MediaUrls: [url] }]);
  }
  expect(emit.mock.calls).toEqual([[expect.stringMatching(/^A URL's .* Upgrade/), expect.anything()]]);
});

test("the stack is asked once, and not at all for a URL with nothing to hide", async () => {
  expect((await send([url, url], current)).questions).toBe(1);
  expect((await send(["https://files.example/a.ogg"], current)).questions).toBe(0);
});
