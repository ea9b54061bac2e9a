import { expect, test } from "vitest";
import { askStandIn } from "../../../test/support/vendor-call.ts";

const answering = async (content: string) =>
  (
    await askStandIn(
      "image",
      { provider: "openai" },
      { json: { choices: [{ message: { content }, finish_reason: "stop" }] } },
    )
  ).outcome;

test.for([
  "I'm sorry, but I can't assist with that.",
  "Sorry, I can’t help with identifying people in images.",
  "I'm unable to view this image. Could you describe it?",
])("%s is a refusal, so the next entry is tried", async (text) => {
  expect(await answering(text)).toMatchObject({ reason: "contentPolicy" });
});

test.for(["I can't identify people, but it shows a man on a bench.", 'A sign that says "Sorry, I cannot help".'])(
  "%s is a description",
  async (text) => expect(await answering(text)).toMatchObject({ text }),
);
