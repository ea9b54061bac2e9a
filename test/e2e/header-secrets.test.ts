import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { startMusicVendors } from "../support/music-vendors.ts";
import { startTestStack } from "../support/stack.ts";

// As it stops, the stack also checks that no key was logged, and that no function read one beyond its role.
test("a header's secret reaches a reading and a polled music vendor from SSM, and no event", async () => {
  await using vendors = await startMusicVendors();
  const gateway = { baseUrl: vendors.url, headers: { "X-Gateway": `pass=\${GATEWAY_PASS}` } };
  const config = { ...vendors.configFor("fal"), models: { providers: { openai: gateway, fal: gateway } } };
  const keys = { GATEWAY_PASS: "planted-pass", OPENAI_API_KEY: "planted-openai", FAL_KEY: "planted-fal" };
  await using stack = await startTestStack({ config, keys, waitScale: 0.1 });

  await stack.upload("uploads/photo.png", await readFile(await fixture("photo.png")));
  const understood = await stack.nextEvent("Media Understood");
  const call = { operation: "music_generate", arguments: { prompt: "jazz" }, context: { sessionKey: "chat" } };
  await stack.invoke("api", call);
  const made = await stack.nextEvent("Music Task Succeeded");

  expect(understood.detail.attachments).toMatchObject([{ outcome: "ok", model: expect.stringMatching(/^openai/) }]);
  expect(made.detail.model).toBe("fal/fal-ai/minimax-music/v2.6");
  const sent = vendors.requests
    .filter(({ path }) => !path.startsWith("/files/"))
    .map(({ headers }) => headers["x-gateway"]);
  expect(sent).toEqual(Array(4).fill("pass=planted-pass"));
  expect(JSON.stringify([understood, made])).not.toContain("planted");
});
