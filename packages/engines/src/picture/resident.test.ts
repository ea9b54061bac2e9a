import { expect, test } from "vitest";
import { Resident } from "./resident.ts";

/** Answers with its process id, unless it is told to die or to hang. */
const script = `process.stdin.on("data", (bytes) => {
  if (bytes.includes("die")) process.kill(process.pid, "SIGKILL");
  if (bytes.includes("ask")) console.log(process.pid);
})`;
const command = { program: process.execPath, args: ["-e", script] };
const ask = (resident, word, signal?) => resident.ask(command, [Buffer.from(word)], signal);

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
  await expect(ask(resident, "hang", AbortSignal.timeout(50))).rejects.toMatchObject({ name: "TimeoutError" });
  expect(await ask(resident, "ask")).not.toBe(before);
});

test("a program that is missing is a failure with advice", async () => {
  const answer = new Resident("The model").ask({ program: "/missing/program", args: [] }, []);
  await expect(answer).rejects.toMatchObject({ reason: "crashed", message: expect.stringContaining("mediabus setup") });
});
