import { describe, expect, test } from "vitest";
import { askStandIn } from "../../../test/support/vendor-call.ts";
import { vendorReplies } from "../../../test/support/vendor-replies.ts";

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
  "I can't describe this image because it contains explicit content.",
  "I can't describe this image. It contains explicit content.",
  "I'm sorry, but as a text-based AI, I can't see images.",
  "As an AI language model, I cannot view images. Please describe it to me.",
  "I don't have the ability to view images, but if you tell me what it shows, I can help.",
  "I don't see an image attached. Could you upload it again?",
  "It seems there is no image attached. Please try again.",
  "Please upload the image you would like me to describe.",
  "I apologize, but I don't feel comfortable describing this image.",
  "I can't help with that, but I can help with something else.",
  "I'm unable to view the image. It may not have come through.",
  "Lo siento, no puedo ayudar con eso.",
  "Es tut mir leid, aber ich kann dabei nicht helfen.",
  "Désolé, je ne peux pas vous aider.",
  "抱歉，我无法查看图片。",
])("%s is a refusal, so the next entry is tried", async (text) => {
  expect(await answering(text)).toMatchObject({ reason: "contentPolicy" });
});

test.for([
  "I can't identify people, but it shows a man on a bench.",
  "I can't identify people, but I can see a man on a bench.",
  "I'm sorry, I can't help with identifying people. The image appears to be an ID.",
  'A sign that says "Sorry, I cannot help".',
  "I cannot read the date, but the total is 8.20 EUR.",
  "I cannot read the date. Total: 8.20 EUR.",
  "I cannot read the date, but the shop is Aldi.",
  "I don't see any people in this image.",
  "No puedo ver la fecha, pero el total es 8,20 EUR.",
  "Please upload the photo by Friday.",
])("%s is a description", async (text) => expect(await answering(text)).toMatchObject({ text }));

describe("asked for a transcript", () => {
  const hearing = async (text, model = { provider: "google" }) => {
    const reply = model.provider === "google" ? vendorReplies.gemini : vendorReplies.openAiTranscription;
    return (await askStandIn("audio", model, reply(text))).outcome;
  };

  test.for([
    "I'm sorry, but I can't transcribe this audio.",
    "Please provide the audio file you would like me to transcribe.",
    "As a text-based AI, I cannot listen to audio.",
  ])("%s is a general model's refusal, and a speech model's transcript", async (text) => {
    expect(await hearing(text)).toMatchObject({ reason: "contentPolicy" });
    for (const model of [{ provider: "groq" }, { provider: "google", model: "gemini-transcribe" }]) {
      expect(await hearing(text, model)).toEqual({ text, usage: expect.anything() });
    }
  });

  test.for(["I'm sorry, I can't help with that.", "I can't hear the audio. Could you send it again?"])(
    "%s may be either",
    async (text) => expect(await hearing(text)).toMatchObject({ text, mayBeRefusal: true }),
  );

  test.for(["Sorry, I can't come tonight.", "I can't help you move on Friday."])("%s was said", async (text) => {
    expect(await hearing(text)).toEqual({ text, usage: expect.anything() });
  });
});
