import { afterAll, afterEach, expect, test } from "vitest";
import { vendorText } from "../support/vendor-replies.ts";
import { crashAtEveryCall, paidCalls } from "./every-call.ts";
import { mediaConfig, sendAllThree, uploadPhotoWithPrint, uploadSpeech } from "./messages.ts";
import { startRig } from "./rig.ts";

const rig = await startRig(mediaConfig);
afterAll(rig.stop);
afterEach(rig.reset);

const allOk = "📎 Media: image ok (openai/eyes) · audio ok (openai/ears) · video ok (google/both)";
const audioOk = "📎 Media: audio ok (openai/ears)";

function uploadWithoutStreams() {
  rig.losesStreams = true;
  return uploadSpeech(rig);
}

test.for([
  { name: "a voice note", start: () => uploadSpeech(rig), paid: 1, parts: 1, statusLine: audioOk },
  {
    name: "a voice note whose stream records are lost",
    start: uploadWithoutStreams,
    paid: 1,
    parts: 1,
    statusLine: audioOk,
  },
  {
    name: "a voice note that needs a slot",
    start: () => uploadSpeech(rig, 3, { "mediabus-tenant": "limited" }),
    paid: 1,
    parts: 1,
    statusLine: audioOk,
  },
  { name: "a photo, a voice note and a video", start: () => sendAllThree(rig), paid: 3, parts: 1, statusLine: allOk },
  {
    name: "a photo whose print is a job of its own",
    start: () => uploadPhotoWithPrint(rig),
    paid: 1,
    parts: 0,
    statusLine: "📎 Media: image ok (openai/eyes)",
  },
  { name: "a recording that is split", start: () => uploadSpeech(rig, 12), paid: 2, parts: 2, statusLine: audioOk },
])("$name survives a crash at every AWS call", { timeout: 600_000 }, async (scenario, { annotate }) => {
  const calls = await crashAtEveryCall(rig, scenario.start, ({ events, timeline, lostReply }) => {
    const transcript = Array(scenario.parts).fill(vendorText.transcript).join(" ");
    expect(events).toMatchObject([{ type: "Media Understood", statusLine: scenario.statusLine }]);
    expect(events[0].transcript ?? "").toBe(transcript);
    expect(paidCalls(timeline)).toBe(scenario.paid + Number(lostReply));
  });
  await annotate(`${calls} calls`);
});
