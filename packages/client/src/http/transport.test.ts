import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { startVendorServer } from "../../../../test/support/vendor-server.ts";
import { connect } from "../connect.ts";

const service = { tenant: "acme", inboxBucket: "inbox", maxRequestBytes: 1000, maxUploadBytes: 1000 };
const refusal = (status, code) => ({ status, json: { error: { message: "No.", type: "", code, param: null } } });

/** A stand-in that lets the client in, links to its own `/file`, and gives these replies to all else. */
async function clientOf(...replies) {
  const server = await startVendorServer(({ path }) => {
    if (path === "/v1/service") return { json: service };
    return path === "/v1/links" ? { json: { url: `${server.url}/file` } } : replies.shift();
  });
  return { ...(await connect({ url: server.url })), replies, [Symbol.asyncDispose]: server.stop };
}

test("a download that fails is made again", async () => {
  await using client = await clientOf({ fault: "reset" }, { body: "whole" });

  expect(Buffer.from(await client.read("a")).toString()).toBe("whole");
});

test.for([
  [refusal(503, "noKey"), "noKey", 1],
  [refusal(429, "budget"), "budget", 1],
  [{ status: 403, body: "<html>" }, "badResponse", 1],
  [refusal(429, "rateLimit"), "rateLimit", 3],
])("%j is $1 after $2 tries", async ([reply, reason, tries]) => {
  await using client = await clientOf(reply, reply, reply);

  await expect(client.usage()).rejects.toMatchObject({ reason });
  expect(3 - client.replies.length).toBe(tries);
});

test("a stream with no end stops at the server's limit", async () => {
  await using client = await clientOf();
  const endless = new Readable({ read: () => endless.push("x".repeat(100)) });

  await expect(client.upload(endless)).rejects.toMatchObject({ reason: "tooLarge" });
});
