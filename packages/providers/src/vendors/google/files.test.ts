import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../../../test/support/scratch-folder.ts";
import { needShared } from "../../../../../test/support/shared.ts";
import { callAdapter } from "../../../../../test/support/vendor-call.ts";
import { vendorError, vendorText } from "../../../../../test/support/vendor-replies.ts";
import { type Responder, startVendorServer } from "../../../../../test/support/vendor-server.ts";
import { geminiFaults } from "../../../../../test/support/vendor-specs.ts";

const bytes = 14_000_001;
const stored = (state: string) => ({ name: "files/abc", uri: "files-uri", state, error: { message: "Bad codec" } });

async function sendLargeVideo(respond?: Responder, signal = AbortSignal.timeout(30_000)) {
  const path = join(scratchFolder(), "video");
  writeFileSync(path, "");
  truncateSync(path, bytes);
  await using vendor = await startVendorServer(respond);
  const file = { path, bytes, contentType: "video/quicktime", filename: "video.mov" };
  const outcome = await callAdapter("video", { provider: "google", baseUrl: `${vendor.url}/v1beta` }, { file, signal });
  return { outcome, requests: vendor.requests, steps: vendor.requests.map(({ method, path }) => `${method} ${path}`) };
}

test("a video too large to inline is uploaded, awaited, read and deleted", async () => {
  const { outcome, requests, steps } = await sendLargeVideo(({ query }) =>
    query.upload_id ? { json: { file: stored("PROCESSING") } } : undefined,
  );

  expect(outcome).toMatchObject({ text: vendorText.description });
  expect(steps).toEqual([
    "POST /upload/v1beta/files",
    "POST /upload/v1beta/files",
    "GET /v1beta/files/abc",
    "POST /v1beta/models/gemini-3.8-flash:generateContent",
    "DELETE /v1beta/files/abc",
  ]);
  expect(requests[0].headers).toMatchObject({
    "x-goog-upload-header-content-length": `${bytes}`,
    "x-goog-upload-header-content-type": "video/mov",
  });
  expect(requests[1].body.length).toBe(bytes);
  expect(requests[3].json().contents[0].parts[0].fileData.fileUri).toMatch(/files\/abc$/);
});

test("Gemini's messages fit the requests", async ({ skip }) => {
  needShared({ skip });
  const { requests } = await sendLargeVideo();
  expect(geminiFaults("CreateFileRequest", requests[0].json())).toEqual([]);
  // The descriptors are older than `store`.
  expect(geminiFaults("GenerateContentRequest", requests[2].json())).toEqual(["store"]);
});

test("the file is deleted when Gemini cannot process it", async () => {
  const { outcome, steps } = await sendLargeVideo(({ query }) =>
    query.upload_id ? { json: { file: stored("FAILED") } } : undefined,
  );
  expect(outcome).toMatchObject({ reason: "badRequest", message: expect.stringContaining("Bad codec") });
  expect(steps.at(-1)).toBe("DELETE /v1beta/files/abc");
});

test("the file is deleted when time runs out", async () => {
  const deadline = new AbortController();
  const { outcome, steps } = await sendLargeVideo(({ path }) => {
    if (path.endsWith(":generateContent")) deadline.abort();
    return undefined;
  }, deadline.signal);
  expect(outcome).toMatchObject({ reason: "timeout" });
  expect(steps.at(-1)).toBe("DELETE /v1beta/files/abc");
});

test("a failed deletion does not cost the answer", async () => {
  const { outcome } = await sendLargeVideo(({ method }) => (method === "DELETE" ? vendorError(403, "No") : undefined));
  expect(outcome).toMatchObject({ text: vendorText.description });
});

test("an upload address on another host gets neither the file nor the key", async () => {
  await using elsewhere = await startVendorServer();
  const starts = [{ headers: { "x-goog-upload-url": `${elsewhere.url}/upload?upload_id=7` } }];
  const { outcome } = await sendLargeVideo(() => starts.pop());
  expect(outcome).toMatchObject({ text: vendorText.description });
  expect(elsewhere.requests).toEqual([]);
});
