import * as z from "zod";
import { Failure, orFailure } from "../failure.ts";
import { type ApiAnswer, type ApiRefusal, ApiRequest, type Operation } from "./envelope.ts";

/** Routes a call to its operation. A caller's mistake is an answer that an agent can read, not an error. */
export async function answerCall(
  call: unknown,
  operations: Record<string, Operation>,
): Promise<ApiAnswer | ApiRefusal> {
  const answer = await orFailure(route(call, operations));
  if (!(answer instanceof Failure)) return answer;
  const { reason, message } = answer;
  return { isError: true, text: message, details: { error: { reason, message } } };
}

async function route(call: unknown, operations: Record<string, Operation>): Promise<ApiAnswer> {
  const request = ApiRequest.safeParse(call);
  if (!request.success) throw new Failure("badRequest", `Correct the call:\n${z.prettifyError(request.error)}`);
  const operation = new Map(Object.entries(operations)).get(request.data.operation);
  if (!operation)
    throw new Failure("badRequest", `The operation must be one of ${Object.keys(operations).join(", ")}.`);
  return operation(request.data);
}
