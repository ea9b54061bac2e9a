import { InvokeCommand, LambdaClient, TooManyRequestsException } from "@aws-sdk/client-lambda";
import { ApiRefusal } from "@mediabus/core/api/envelope";
import { strictJson } from "@mediabus/core/text";
import { MediabusError } from "../error.ts";
import type { OperationCall, Transport } from "../transport.ts";
import type { AwsSettings } from "./coordinates.ts";
import { isWaking, waitOutWaking } from "./waking.ts";

/** Sets no timeout: music with no session answers only when the track is ready, which takes minutes. */
export function apiFunctionCalls(settings: AwsSettings, apiFunction: string): Transport["calls"] {
  const lambda = new LambdaClient(settings);

  async function invoke({ signal, ...request }: OperationCall): Promise<unknown> {
    const command = new InvokeCommand({ FunctionName: apiFunction, Payload: strictJson(request) });
    const { Payload, FunctionError } = await lambda.send(command, { abortSignal: signal });
    const payload = new TextDecoder().decode(Payload);
    if (FunctionError) {
      const advice = `Try again, and look at the logs of ${apiFunction} if it keeps failing.`;
      throw new MediabusError("crashed", `The stack failed on ${request.operation}. ${advice}`, { cause: payload });
    }
    const answer: unknown = JSON.parse(payload);
    const refusal = ApiRefusal.safeParse(answer).data?.details.error;
    if (refusal) throw new MediabusError(refusal.reason, refusal.message);
    return answer;
  }

  return {
    run: (call) => waitOutWaking(() => invoke(call), call.signal),
    poll: (call) =>
      invoke(call).catch((error) => {
        if (!(error instanceof TooManyRequestsException || isWaking(error))) throw error;
      }),
  };
}
