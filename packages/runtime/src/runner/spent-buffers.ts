import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const lookEveryMs = 20;
const slackBytes = 4 * 1024 * 1024;

/** A file's chunks lie outside V8's heap, so left to itself V8 lets some 70 MB of spent ones gather. */
export function collectSpentBuffers(): NodeJS.Timeout {
  setFlagsFromString("--expose-gc");
  // Chunks that are freed in the background would still be counted below.
  setFlagsFromString("--no-concurrent-array-buffer-sweeping");
  const collect: NodeJS.GCFunction = runInNewContext("gc");
  const held = (): number => getHeapStatistics().external_memory;
  let afterLast = held();
  let afterFull = afterLast;
  return setInterval(() => {
    if (held() > afterLast + slackBytes) {
      collect({ type: "minor" });
      // Those that waited long, as for a slow vendor, are past the reach of the quick collection.
      if (held() > afterFull + 2 * slackBytes) {
        collect();
        afterFull = held();
      }
      afterLast = held();
    }
    afterLast = Math.min(afterLast, held());
    afterFull = Math.min(afterFull, afterLast);
  }, lookEveryMs).unref();
}
