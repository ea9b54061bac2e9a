import * as z from "zod";
import { MusicCallContext } from "../music/arguments.ts";
import { asModelsWrite } from "../music/call.ts";
import { parseOrFail } from "../parsing/problems.ts";
import { type Caller, type Operation, type OperationName, operations } from "./table.ts";

const fields = z.record(z.string(), z.unknown()).default({});
/** A call to the `api` function. */
const Request = z.strictObject({
  operation: z.enum(Object.keys(operations) as OperationName[]),
  arguments: fields,
  context: fields,
  requestId: z.string().min(1).max(200).optional(),
});
const WithContext = z.object({ context: MusicCallContext });

/** Throws a `Failure` that names each mistake. */
export function parseRequest(call: unknown): { name: OperationName; input: Record<string, unknown>; caller: Caller } {
  const { operation: name, arguments: written, context, requestId } = parseOrFail(Request, call);
  const { input, context: isTool }: Operation = operations[name];
  // A tool with no tenant has sessions of its own. Any other call would reach everyone's, so there a blank is refused.
  const tenant = isTool ? context.tenant || undefined : context.tenant;
  const named = { ...asModelsWrite(context), tenant };
  return {
    name,
    input: parseOrFail(input, isTool ? asModelsWrite(written) : written),
    caller: { ...parseOrFail(WithContext, { context: named }).context, requestId },
  };
}
