import type { ApiAnswer, ApiRefusal } from "../api/envelope.ts";
import { Failure, orFailure } from "../failure.ts";
import { parseRequest } from "./request.ts";
import type { Caller, Operations } from "./table.ts";

/** Runs a call to the `api` function. A caller's mistake is an answer that an agent can read, not an error. */
export async function answerCall(call: unknown, operations: Partial<Operations>): Promise<ApiAnswer | ApiRefusal> {
  const answer = await orFailure(runCall(call, operations));
  if (!(answer instanceof Failure)) return answer;
  const { reason, message } = answer;
  return { isError: true, text: message, details: { error: { reason, message } } };
}

/** Throws a `Failure` for a caller's mistake. */
export async function runCall(call: unknown, operations: Partial<Operations>): Promise<ApiAnswer> {
  const { name, input, caller } = parseRequest(call);
  const operation = operations[name] as ((input: unknown, caller: Caller) => Promise<ApiAnswer>) | undefined;
  if (!operation) throw new Failure("unsupported", `${name} cannot be called here.`);
  return operation(input, caller);
}
