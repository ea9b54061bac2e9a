import { abandonJob } from "@mediabus/core/job/run-job";
import { describe, expect, test, vi } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const note = (words) => media("audio", { words });
const config = { reuse: false, audio: { maxSeconds: 150, language: "en" } };
const jobsIn = (world) => world.deliveries.filter(({ jobId }) => jobId);
const order = (world) => world.reads.map(({ words }) => words);

/** Runs ingest, and no job. */
async function ingest(world, file, fields) {
  world.send([file], fields);
  await world.deliver(world.deliveries.pop());
  world.clock++;
}

describe("with maxConcurrent", () => {
  const limited = (maxConcurrent, more) => memoryWorld({ config, tenants: { "*": { maxConcurrent } }, ...more });

  test.for(["Tenant", "SessionKey"])(
    "a quiet %s's note is among the next few, behind 200 of another's",
    async (field) => {
      const world = limited(2);
      for (let count = 0; count < 200; count++) await ingest(world, note(`noisy ${count}`), { [field]: "noisy" });
      await ingest(world, note("quiet"), { [field]: "quiet" });
      await world.drain();
      const noisy = Array.from({ length: 200 }, (_, count) => `noisy ${count}`);
      expect(order(world)).toEqual(noisy.toSpliced(2, 0, "quiet"));
      expect(world.events).toHaveLength(201);
    },
  );

  test("racing workers never run more of a tenant's jobs than that, and do run that many", async () => {
    let [running, most] = [0, 0];
    const read = async (_, { words }) => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, 2));
      running--;
      return { text: words };
    };
    const world = limited(3, { read });
    for (let count = 0; count < 40; count++) world.send([note("Hi.")], { Tenant: "acme" });
    while (world.deliveries.length > 0)
      await Promise.all(world.deliveries.splice(0).map((each) => world.deliver(each)));
    expect([most, world.reads.length]).toEqual([3, 40]);
  });

  test("a tenant's own limit wins over that of all", async () => {
    const world = memoryWorld({ config, tenants: { "*": { maxConcurrent: 1 }, big: { maxConcurrent: 15 } } });
    for (let count = 0; count < 20; count++) await ingest(world, note("Hi."), { Tenant: "big" });
    expect(jobsIn(world)).toHaveLength(15);
  });

  test("a short note passes its own sender's long recording", async () => {
    const world = limited(1);
    await ingest(world, media("audio", { parts: ["1", "2", "3", "4", "5"] }), { Tenant: "acme" });
    await world.deliver(world.deliveries.pop());
    await ingest(world, note("short"), { Tenant: "acme" });
    await world.drain();
    expect(order(world)).toEqual(["1", "short", "2", "3", "4", "5"]);
  });

  test.for([
    ["is a dead letter", (world, ticket) => abandonJob(ticket, world.services)],
    ["has lost its message", deliverWithoutMessage],
    ["is lost from its queue", (world) => Object.assign(world, { clock: world.clock + 301_000 }).sweep()],
  ])("a job that %s does not keep its slot", async ([, mishap]) => {
    const world = limited(1);
    for (const words of ["first", "second"]) await ingest(world, note(words), { Tenant: "acme" });
    await mishap(world, world.deliveries.pop());
    await world.drain();
    expect(order(world).at(-1)).toBe("second");
  });

  async function deliverWithoutMessage(world, ticket) {
    vi.spyOn(world.services.messages, "get").mockResolvedValueOnce(undefined);
    await world.deliver(ticket);
  }

  test("jobs that wait past their deadline end as such, and hold up no later one", async () => {
    const world = limited(1);
    for (let count = 0; count < 25; count++) await ingest(world, note("late"), { Tenant: "acme" });
    world.deliveries.length = 0;
    world.clock += 3600_000;
    await world.sweep();
    await world.understand([note("new")], { Tenant: "acme" });
    expect(order(world)).toEqual(["new"]);
    expect(world.events.filter(({ attachments }) => attachments[0].reason === "deadline")).toHaveLength(25);
  });
});

test("each tenant, each session without one, and their parts are a group of their own on the queue", async () => {
  const world = memoryWorld({ config });
  const senders = [{ Tenant: "a\n🙂", SessionKey: "1" }, { Tenant: "b", SessionKey: "1" }, { SessionKey: "1" }];
  for (const fields of [...senders, { ...senders[0], SessionKey: "2" }]) await ingest(world, note("Hi."), fields);
  await ingest(world, media("audio", { parts: ["1", "2"] }), senders[0]);
  await world.deliver(world.deliveries.pop());

  const groups = jobsIn(world).map(({ group }) => group);
  expect(groups.map((group) => groups.indexOf(group))).toEqual([0, 1, 2, 0, 4, 4]);
  for (const group of groups) expect(group).toMatch(/^[\w-]{1,128}$/);
});
