import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { exclusionOf } from "../message/scope.ts";
import { selectAttachments } from "./selection.ts";

const withAudio = (audio) => parseConfig(JSON.stringify({ tools: { media: { audio } } })).config;

const attachments = [
  { index: 0, kind: "video", origin: "path" },
  { index: 1, kind: "audio", origin: "path" },
  { index: 2, kind: "audio", origin: "url" },
  { index: 3, kind: "audio", origin: "path" },
  { index: 4, kind: "image", origin: "url" },
] as const;

test.each([
  [{}, [1, 2, 3]],
  [{ mode: "first" }, [1]],
  [{ mode: "all" }, [1]],
  [{ maxAttachments: 3 }, [1]],
  [{ prefer: "last" }, [3, 2, 1]],
  [{ mode: "first", prefer: "last" }, [3]],
  [{ mode: "all", maxAttachments: 2, prefer: "last" }, [3, 2]],
  [{ mode: "all", maxAttachments: 9, prefer: "url" }, [2, 1, 3]],
  [{ mode: "all", maxAttachments: 2, prefer: "path" }, [1, 3]],
])("%j selects the audio %j, between image and video, and lists the rest", (policy, audio) => {
  const { selected, skipped } = selectAttachments(withAudio({ attachments: policy }), {}, attachments);
  expect(selected).toEqual([4, ...audio, 0]);
  expect([...skipped.keys(), ...audio].sort()).toEqual([1, 2, 3]);
  for (const { reason } of skipped.values()) expect(reason).toBe("notSelected");
});

test("disabled wins over scope, and touches no other kind", () => {
  const { selected, skipped } = selectAttachments(
    withAudio({ enabled: false, scope: { default: "deny" } }),
    {},
    attachments,
  );
  expect(selected).toEqual([4, 0]);
  expect([...skipped.values()].map(({ reason }) => reason)).toEqual(["disabled", "disabled", "disabled"]);
});

const rules = [
  { action: "deny", match: { channel: "Discord", chatType: "direct" } },
  { action: "allow", match: { chatType: "direct" } },
  { action: "allow", match: { keyPrefix: "Telegram:" } },
  { action: "allow", match: { rawKeyPrefix: "agent:ops:" } },
];

test.each([
  [{ channel: " discord ", chatType: "DM" }, "rules[0]"],
  [{ channel: "slack", chatType: "dm" }, undefined],
  [{ channel: "discord", chatType: "group" }, "default"],
  [{ sessionKey: "telegram:42" }, undefined],
  [{ sessionKey: "agent:ops:1" }, undefined],
  [{ sessionKey: "x:telegram:42" }, "default"],
  [{}, "default"],
])("the chat %j is denied by %s", (chat, part) => {
  expect(exclusionOf(withAudio({ scope: { default: "deny", rules } }), "audio", chat)).toEqual(
    part && { reason: "scope", message: `tools.media.audio.scope.${part} denies this chat.` },
  );
});

test("a rule with no match fits every chat", () => {
  expect(exclusionOf(withAudio({ scope: { rules: [{ action: "deny" }] } }), "audio", {})?.reason).toBe("scope");
});
