import { randomUUID } from "node:crypto";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { type InputOf, type OperationName, type OutputOf, operations } from "@mediabus/core/operations/table";
import * as z from "zod";
import { checked } from "./checked.ts";
import type { OperationCall, Transport } from "./transport.ts";

/** Runs an operation of the table, whose types it has. */
export type Operate = <Name extends OperationName>(
  operation: Name,
  input: InputOf<Name> | undefined,
  rest?: Omit<OperationCall, "operation" | "arguments">,
) => Promise<ApiAnswer<OutputOf<Name>>>;

export function operatorOf(run: Transport["calls"]["run"]): Operate {
  return async (operation, input, { requestId = randomUUID(), ...rest } = {}) =>
    answerTo(operation, await run({ operation, arguments: input, ...rest, requestId }));
}

export function answerTo<Name extends OperationName>(operation: Name, answer: unknown): ApiAnswer<OutputOf<Name>> {
  // A newer server may have operations that this table lacks.
  const details = operations[operation]?.output ?? z.unknown();
  const shape = z.object({ text: z.string(), details });
  return checked(shape, answer, `The answer to ${operation}`) as ApiAnswer<OutputOf<Name>>;
}
