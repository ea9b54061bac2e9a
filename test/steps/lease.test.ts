import { Failure } from "@mediabus/core/failure";
import { afterEach, expect, test, vi } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

afterEach(() => void vi.useRealTimers());

test("a renewal whose answer comes late does not undo the job's own write", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  const turn = () => new Promise(setImmediate);
  const lateAnswer = Promise.withResolvers();
  let isRenewing = false;
  const world = memoryWorld({
    config: { audio: { models: ["first", "second"].map((model) => ({ provider: "groq", model })) } },
    async around(name, work) {
      const result = await work();
      if (name === "jobs.swap" && isRenewing) {
        isRenewing = false;
        await lateAnswer.promise;
      }
      return result;
    },
    async read({ model }, { words }) {
      if (model === "second") return lateAnswer.promise.then(turn).then(() => ({ text: words }));
      isRenewing = true;
      vi.advanceTimersByTime(10_000);
      await turn();
      setTimeout(lateAnswer.resolve, 20);
      throw new Failure("auth", "HTTP 401");
    },
  });

  const [{ attempts }] = (await world.understand([media("audio", { words: "Hello." })])).attachments;
  expect(attempts.map(({ model }) => model)).toEqual(["groq/first", "groq/second"]);
});
