import { randomUUID } from "node:crypto";
import { InvokeCommand, LambdaClient } from "@aws-sdk/client-lambda";
import { type ApiAnswer, ApiRefusal } from "@mediabus/core/api/envelope";
import { strictJson } from "@mediabus/core/text";
import * as z from "zod";
import { checked } from "./checked.ts";
import type { AwsSettings } from "./coordinates.ts";
import { MediabusError } from "./error.ts";

export interface CallOptions {
  /** Calls that share one are the same request. The default is a new one, which the SDK's own retries share. */
  requestId?: string;
  /** Stops the waiting, and not the work. */
  signal?: AbortSignal;
}

export interface ApiCall extends CallOptions {
  operation: string;
  arguments?: object;
  context?: object;
}

export type Call = <Details>(details: z.ZodType<Details>, request: ApiCall) => Promise<ApiAnswer<Details>>;

/** Sets no timeout: music with no session answers only when the track is ready, which takes minutes. */
export function apiCaller(settings: AwsSettings, apiFunction: string): Call {
  const lambda = new LambdaClient(settings);
  return async (details, { signal, requestId = randomUUID(), ...request }) => {
    const invoke = new InvokeCommand({ FunctionName: apiFunction, Payload: strictJson({ ...request, requestId }) });
    const { Payload, FunctionError } = await lambda.send(invoke, { abortSignal: signal });
    const payload = new TextDecoder().decode(Payload);
    if (FunctionError) {
      const advice = `Try again, and look at the logs of ${apiFunction} if it keeps failing.`;
      throw new MediabusError("crashed", `The stack failed on ${request.operation}. ${advice}`, { cause: payload });
    }
    const answer: unknown = JSON.parse(payload);
    const refusal = ApiRefusal.safeParse(answer).data?.details.error;
    if (refusal) throw new MediabusError(refusal.reason, refusal.message);
    return checked(z.object({ text: z.string(), details }), answer, `The answer to ${request.operation}`);
  };
}
