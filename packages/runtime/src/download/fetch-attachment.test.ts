import { orFailure } from "@mediabus/core/failure";
import { expect, test, vi } from "vitest";
import { startVendorServer } from "../../../../test/support/vendor-server.ts";
import { fetchAttachment } from "./fetch-attachment.ts";

const rules = { maxBytes: 1000, timeoutSeconds: 600, allowHosts: ["127.0.0.1"] };

test("a message's URLs that hang take its own eight places, and no other message's", async () => {
  const release = Promise.withResolvers();
  await using server = await startVendorServer(({ path }) => (path === "/hang" ? release.promise : { body: "file" }));
  const fetchFor = (owner, path) => orFailure(fetchAttachment(server.url + path, owner, rules, {}));
  const hanging = Array.from({ length: 12 }, () => fetchFor("first", "/hang"));
  await vi.waitFor(() => expect(server.requests).toHaveLength(8), 10_000);

  await using file = await fetchFor("second", "/a.txt");
  expect(file).toMatchObject({ bytes: 4 });
  expect(server.requests).toHaveLength(9);

  release.resolve({ status: 404 });
  expect((await Promise.all(hanging)).map(({ reason }) => reason)).toEqual(Array(12).fill("notFound"));
});
