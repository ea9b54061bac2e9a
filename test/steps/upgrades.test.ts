import { messageOperations } from "@mediabus/core/operations/messages";
import { expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

// A config or a message from before documents were read.

const direct = { scope: { default: "deny", rules: [{ action: "allow", match: { chatType: "direct" } }] } };
const directOnly = { image: direct, audio: direct, video: { enabled: false } };

test.for([
  ["group", directOnly, "scope"],
  ["direct", directOnly, undefined],
  ["group", { audio: direct }, undefined],
  ["group", { ...directOnly, document: { enabled: true } }, undefined],
])(
  "a %s chat's documents follow the other kinds, unless the config names them (%#)",
  async ([ChatType, config, reason]) => {
    const world = memoryWorld({ config });
    const { attachments } = await world.understand([media("document", { words: "Terms." })], { ChatType });
    expect([attachments[0].reason, attachments[0].text]).toEqual([reason, reason ? undefined : "Terms."]);
  },
);

test("a retry reads a file whose kind was not known the first time", async () => {
  const world = memoryWorld({});
  const { classify } = world.services;
  world.services.classify = async () => ({ contentType: "application/pdf" });
  const { messageId, attachments } = await world.understand([media("document", { words: "Terms." })]);
  expect(attachments[0].reason).toBe("unsupported");

  world.services.classify = classify;
  await messageOperations(world.services).retry_message({ messageId }, {});

  expect((await world.drain()).attachments[0].text).toBe("Terms.");
});
