import { Failure } from "@mediabus/core/failure";
import { cutOff, refused } from "../../answers.ts";

/** Why an answer that ended so is no answer. Most reasons name a filter, so that is what an unknown one is taken for. */
export function finishFault(finish = "STOP"): Failure | undefined {
  if (finish === "STOP") return undefined;
  if (/^(MAX_TOKENS|CONTINUATION|OTHER|FINISH_REASON_UNSPECIFIED)$/.test(finish)) return cutOff(finish);
  if (/MALFORMED|TOOL_CALL|THOUGHT_SIGNATURE/.test(finish)) {
    return new Failure("unavailable", `The model gave no usable answer (${finish}).`);
  }
  if (finish === "LANGUAGE") return new Failure("unsupported", "The model does not take this language (LANGUAGE).");
  if (finish === "PUP_LIMITED_DISABLED") return new Failure("auth", `Google has limited the account (${finish}).`);
  return refused(finish);
}
