import JSON5 from "json5";
import { structureProblem } from "../parsing/structure.ts";
import { ConfigError } from "./config-error.ts";

export const maxConfigBytes = 1024 * 1024;
const maxDepth = 64;

/** Parses the config, or a workflow that it names. `subject` opens each message. */
export function parseJson5(text: string, subject: string): unknown {
  if (Buffer.byteLength(text) > maxConfigBytes) throw new ConfigError([`${subject} is over 1 MiB. Make it smaller.`]);
  let value: unknown;
  try {
    value = JSON5.parse(text);
  } catch (error) {
    const cause = String(error).replace(/^.*?JSON5: (.*) at (\d+):(\d+)$/s, "$1 at line $2, column $3");
    throw new ConfigError([`${subject} is not valid JSON5: ${cause}. Check the quotes, commas and brackets there.`]);
  }
  const problem = structureProblem(text, maxDepth);
  if (problem) throw new ConfigError([`${subject}: ${problem.message}`]);
  return value;
}
