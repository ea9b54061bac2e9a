import { Failure } from "@mediabus/core/failure";
import { kindFacts, kinds } from "@mediabus/core/kind";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const mebibyte = 1024 * 1024;
const sometimes = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
const seldom = (...values) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values));

const anyFile = fc.record({
  kind: fc.constantFrom(...kinds),
  /** Few, so that files repeat. */
  id: fc.nat(3),
  trouble: seldom("unreadable", "encrypted", "damaged"),
  size: seldom(14 * mebibyte, 60 * mebibyte),
  isLong: fc.boolean(),
});

const anySection = fc.record({
  enabled: seldom(false),
  scope: seldom({ default: "deny" }),
  attachments: seldom({ mode: "first" }, { mode: "all", maxAttachments: 2 }, { prefer: "last" }),
  maxChars: seldom(5, 40),
  maxBytes: seldom(mebibyte, 100 * mebibyte),
});
const withSwitch = (name) =>
  fc.tuple(anySection, seldom(false)).map(([section, value]) => ({ ...section, [name]: value }));
const anyConfig = fc.record({
  image: withSwitch("localFallback"),
  audio: withSwitch("localFallback").map((section) => ({ ...section, maxSeconds: 150 })),
  video: withSwitch("fallback"),
  document: withSwitch("localFallback"),
  reuse: fc.boolean(),
  retryForSeconds: sometimes(0),
});
const anyFaults = fc.array(sometimes("unavailable", "auth", "timeout", "empty"), { minLength: 1, maxLength: 6 });

/** The facts of a stand-in file, and the stretches of words that a whole reading of it has. */
function fileOf({ kind, id, trouble, size, isLong }) {
  const say = (what) => `${what} of ${kind} ${id}${isLong ? " and so on".repeat(60) : ""}.`;
  const content = {
    image: { words: say("View"), print: say("Print") },
    audio: isLong ? { parts: [say("Start"), say("End")] } : { words: say("Note") },
    video: { words: say("View"), frames: say("View"), sound: { words: say("Talk") }, print: say("Print") },
    document: { words: say("Page") },
  }[kind];
  const damage =
    trouble === "damaged" ? { losses: [{ code: "damaged", message: "It is cut short." }] } : { fault: trouble };
  return { kind, size, ...content, ...damage };
}

function stretchesIn({ kind, words, parts, print, sound }, config, { model }) {
  // Without our engine nothing reads print, and a video's own vendor gives a description alone.
  const readsPrint = config.image.localFallback !== false && (kind === "image" || !isKeptOut(config.image));
  return [...(parts ?? [words]), readsPrint && print, model?.includes("+") && sound?.words].filter(Boolean);
}

const isKeptOut = ({ enabled, scope }) => enabled === false || scope !== undefined;

function isUnset(config, kind) {
  const sections = kind === "video" ? [config.video, config.image, config.audio] : [config[kind]];
  return sections.every(({ maxSeconds, ...section }) => Object.values(section).every((value) => value === undefined));
}

/** The attachments that the last release would have sent to a vendor. */
function paidFor(files, config) {
  return kinds.flatMap((kind) => {
    const { mode, maxAttachments = 1, prefer } = config[kind].attachments ?? {};
    const own = [...files.keys()].filter((index) => files[index].kind === kind);
    return isKeptOut(config[kind]) ? [] : (prefer === "last" ? own.reverse() : own).slice(0, mode ? maxAttachments : 1);
  });
}

/** Each attachment's block, or its line among the unread. */
function accountsIn({ body, attachments }) {
  const blocks = body.split(/\n\n(?=\[)/).filter((block) => !/^(\[Not read|User text|Add these up)/.test(block));
  const lines = body.match(/^\[Not read: .*\]$/gm) ?? [];
  return { blocks, lines, read: attachments.filter(({ outcome }) => outcome === "ok") };
}

test("every attachment is whole in the body, or is named there with what it lacks, unless the config keeps it out", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.array(anyFile, { minLength: 1, maxLength: 8 }),
    anyConfig,
    anyFaults,
    async (given, config, faults) => {
      const files = given.map(fileOf);
      let calls = 0;
      const world = memoryWorld({
        config,
        read({ type, kind, settings }, { words, print }) {
          const fault = type === "provider" && faults[calls++ % faults.length];
          if (fault) throw new Failure(fault, "Raise tools.media.secretSetting.");
          const ocr =
            kind === "image" && settings?.ocr && print ? { engine: "test", text: print, lines: [] } : undefined;
          return { text: words, ocr };
        },
      });
      const event = await world.understand(
        files.map((file) => media(file.kind, file)),
        { Body: "Add these up" },
      );
      const { blocks, lines, read } = accountsIn(event);
      expect(event.body).not.toMatch(/tools\.media|maxChars|maxBytes/);
      expect(blocks).toHaveLength(read.length);
      expect(event.body.endsWith(lines.join("\n"))).toBe(true);

      for (const [index, file] of files.entries()) {
        const result = event.attachments[index];
        const { outcome, reason, partial, losses = [], warnings = [] } = result;
        seen.add(reason ?? (partial ? losses[0].code : "whole"));
        expect(Boolean(partial)).toBe(losses.length > 0);
        if (outcome !== "ok") {
          const isSilent = reason === "disabled" || reason === "scope";
          expect(isSilent).toBe(isKeptOut(config[file.kind]));
          if (!isSilent) expect(lines.shift()).toMatch(/^\[Not read: .+: .+\]$/);
          // With nothing set, only a fault in the file keeps it from being read.
          if (isUnset(config, file.kind)) expect(reason).toBe(file.fault);
          continue;
        }
        const ending = partial ? `\n[Incomplete: ${losses.map(({ message }) => message).join(" ")}]` : "";
        const stretches = partial ? [] : stretchesIn(file, config, result);
        const at = blocks.findIndex(
          (block) =>
            block.startsWith(`[${kindFacts[file.kind].title}`) &&
            (partial ? block.endsWith(ending) : !block.includes("[Incomplete")) &&
            stretches.every((stretch) => block.includes(stretch)),
        );
        expect(at, `attachment ${index} in ${event.body}`).not.toBe(-1);
        blocks.splice(at, 1);
        if (file.losses) expect(losses.map(({ code }) => code)).toContain("damaged");
        for (const { message } of losses) expect(warnings.join("\n")).toContain(message);
      }
      expect(lines).toEqual([]);

      const called = event.attachments.filter(({ attempts }) =>
        attempts.some(({ model, outcome }) => model.includes("/") && outcome !== "skipped"),
      );
      expect(paidFor(files, config)).toEqual(expect.arrayContaining(called.map(({ index }) => index)));
    },
  );
  await fc.assert(property, { seed: 20270102, numRuns: 400 });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      "whole",
      "cut",
      "damaged",
      "unreadSound",
      "encrypted",
      "maxBytes",
      "notSelected",
      "scope",
      "auth",
    ]),
  );
});
