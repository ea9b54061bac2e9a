// The page from the real `http` bundle on the local stack, where files go to the buckets and come from them.
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { callerOf } from "../http/caller.ts";
import { startVendors } from "../http/vendors.ts";
import { fixture } from "../support/fixtures.ts";
import { startTestStack, type TestStack } from "../support/stack.ts";
import { vendorText } from "../support/vendor-replies.ts";
import { named } from "./samples.ts";
import { button, downloadBy, link, send, shows, useBrowser } from "./visit.ts";

let stack: TestStack;
const visit = useBrowser(async (running) => {
  const { config } = running.adopt(await startVendors(), ({ stop }) => stop());
  stack = running.use(await startTestStack({ config, waitScale: 0.05 }));
});

test("files too large for a request go by the bucket, and its links play, show and download under the policy", async () => {
  const { key } = (await stack.invoke("api", { operation: "create_key", arguments: { tenant: "acme" } })).details;
  const { maxRequestBytes } = await callerOf(stack.httpUrl, key).ok("GET", "/v1/service");
  const page = await visit({ url: stack.httpUrl, key, fileOrigin: stack.endpoint });
  const large = Buffer.concat([await readFile(await fixture("voice.wav")), Buffer.alloc(maxRequestBytes)]);
  const cards = await send(page, [
    await named("Café 1.wav", large),
    await named("photo.png", await fixture("photo.png")),
  ]);
  await shows(cards, new RegExp(`Café 1.wav.*${vendorText.transcript}.*${vendorText.description}`, "s"));
  await button(page, "Play").click();
  await shows(cards.first(), /0:0[1-3] \/ /);
  expect(await cards.getByRole("img").evaluate(({ naturalWidth }: HTMLImageElement) => naturalWidth)).toBe(320);

  await link(page, "Music").click();
  await page.getByLabel("Prompt").fill("A slow waltz");
  await button(page, "Make the track").click();
  await button(page, "Play").click();
  await shows(page.getByRole("article"), /0:0[1-3] \/ 0:03/);
  expect((await downloadBy(button(page, "Download"))).name).toBe("A_slow_waltz.flac");
});
