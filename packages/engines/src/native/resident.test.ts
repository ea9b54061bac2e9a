import { expect, test } from "vitest";
import { testPace } from "../../../../test/support/pace.ts";
import { Resident } from "./resident.ts";

/** Answers with its process id, unless it is told to die or to hang. */
const script = `setTimeout(() => console.log("loaded"), 300);
process.stdin.on("data", (bytes) => {
  if (bytes.includes("die")) process.kill(process.pid, "SIGKILL");
  if (bytes.includes("slow")) setTimeout(() => console.log("done"), 300);
  if (bytes.includes("ask")) console.log(process.pid);
})`;
const command = { program: process.execPath, args: ["-e", script] };
const ask = (resident, word, paced?) => resident.ask(command, [Buffer.from(word)], paced);

test("a program stays for the next request, and its death fails only the one under way", async () => {
  const resident = new Resident("The model");
  const words = ["ask", "ask", "die", "ask"];
  const [first, second, death, last] = await Promise.all(
    words.map((word) => ask(resident, word).catch((error) => error)),
  );
  expect(second).toBe(first);
  expect(death).toMatchObject({
    reason: "crashed",
    message: expect.stringMatching(/^The model was killed by SIGKILL/),
  });
  expect(last).toMatch(/^\d+$/);
  expect(last).not.toBe(first);
});

test("a request that runs out of time ends the program, and the next one gets a new one", async () => {
  const resident = new Resident("The model");
  const before = await ask(resident, "ask");
  await expect(ask(resident, "hang", { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(await ask(resident, "ask")).not.toBe(before);
});

test("loading and another job's turn stop the clock, and a job's own requests do not", async () => {
  const resident = new Resident("The model");
  const [loading, working, waiting] = [testPace(), testPace(), testPace()];
  await ask(resident, "ask", { pace: loading });
  await Promise.all([working, working, waiting].map((pace) => ask(resident, "slow", { pace })));
  expect([loading, working, waiting].map(({ uncountedMs }) => uncountedMs() > 250)).toEqual([true, false, true]);
  expect(working.progress).toHaveBeenCalledTimes(2);
});

test("a program that is missing is a failure with advice", async () => {
  const answer = new Resident("The model").ask({ program: "/missing/program", args: [] }, []);
  await expect(answer).rejects.toMatchObject({ reason: "crashed", message: expect.stringContaining("mediabus setup") });
});
