import { expect } from "vitest";
import { refusal } from "./aws-proxy.ts";
import { distinct } from "./rig.ts";

const changesNothing = /^(GetItem|BatchGetItem|Query|Describe|S3 (GET|HEAD))/;
const isAws = (name) => !name.startsWith("vendor");
/** The sweeper asks each shard of an index the same thing, all at once. */
const isShardQuery = (name) => /^Query \w+ due$/.test(name);

/**
 * Records a clean run, then runs it again with a crash at each of its AWS calls. `check` gets the distinct events, and
 * whether a vendor's reply was lost in the crash.
 * With `repeatsVary`, timing decides how often a call is made, so a run may never come to a later occurrence.
 */
export async function crashAtEveryCall(rig, start, check, { repeatsVary = false } = {}) {
  const run = async (arrange, label) => {
    rig.reset();
    const crash = { hasHappened: false, lostReply: false };
    arrange(crash);
    await start();
    const events = distinct(await rig.settle());
    try {
      check({ events, timeline: rig.timeline, lostReply: crash.lostReply });
    } catch (error) {
      throw new Error(`${label}:\n${rig.timeline.join("\n")}`, { cause: error });
    }
    return crash;
  };

  // The first run also fetches the keys, which later ones have cached.
  await run(() => {}, "A cold run");
  await run(() => {}, "A clean run");
  const { timeline, invokedAt } = rig;
  const calls = [...timeline.entries()].filter(([, name]) => isAws(name) && name !== "GetParameters");
  for (const [position, name] of calls) {
    const occurrence = timeline.slice(0, position + 1).filter((earlier) => earlier === name).length;
    if (isShardQuery(name) && occurrence > 2) continue;
    for (const when of momentsOf(position, timeline, invokedAt)) {
      const label = `A crash ${when} ${name} number ${occurrence}`;
      const { hasHappened } = await run((crash) => {
        let seen = 0;
        rig.fault = (call) => {
          if (call.name !== name || ++seen !== occurrence) return undefined;
          Object.assign(crash, { hasHappened: true, lostReply: isReplyUnwritten(rig.timeline, when) });
          rig.isCrashed = true;
          return { [when]: refusal };
        };
      }, label);
      if (!repeatsVary || occurrence === 1) expect(hasHappened, label).toBe(true);
    }
  }

  await run(() => {
    const tried = new Set();
    rig.fault = (call) => {
      if (tried.delete(JSON.stringify(call))) return undefined;
      tried.add(JSON.stringify(call));
      return { after: { status: 500, code: "InternalError" } };
    };
  }, "Every call takes effect, seems to fail and is repeated");
  return calls.length;
}

/**
 * A crash can come just before a call takes effect, or just after. Since a function that has crashed can do no more, the
 * two are one for a read, and just before a write is the same as at the function's last call, if no vendor came between.
 */
function momentsOf(position, timeline, invokedAt) {
  if (changesNothing.test(timeline[position])) return ["before"];
  const last = invokedAt.includes(position) ? undefined : timeline[position - 1];
  const isCovered = last && isAws(last) && last !== "GetParameters" && !isShardQuery(last);
  return isCovered ? ["after"] : ["before", "after"];
}

/** Whether a vendor has answered since the last row was written. The timeline ends with the call that crashes. */
function isReplyUnwritten(timeline, when) {
  const tookEffect = when === "after" ? timeline : timeline.slice(0, -1);
  const last = tookEffect.findLast((name) => /^(vendor|PutItem|TransactWriteItems)/.test(name));
  return last !== undefined && !isAws(last);
}

export const paidCalls = (timeline) => timeline.filter((name) => name.startsWith("vendor POST")).length;
