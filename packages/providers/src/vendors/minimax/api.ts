import type { Reason } from "@mediabus/core/failure";
import * as z from "zod";
import type { ReplyFault } from "../../http/faults.ts";
import type { Reply } from "../../http/reply.ts";

const codesByReason: [Reason, number[]][] = [
  ["unavailable", [1000, 1001, 1024, 1033]],
  ["rateLimit", [1002, 1039, 1041, 2045]],
  ["auth", [1004, 2049, 2153]],
  ["quota", [1008, 1028, 1030, 2056, 2061]],
  ["contentPolicy", [1026, 1027]],
];

const adviceByCode: Record<number, string> = {
  2049: " A key works in one region only: for China, set baseUrl to https://api.minimaxi.com.",
  2153: " MiniMax has closed its music API to new accounts. Choose another provider.",
};

const Envelope = z.object({ base_resp: z.object({ status_code: z.number(), status_msg: z.string().catch("") }) });

/** MiniMax reports most faults inside a 200. */
export function judgeMinimax(reply: Reply): ReplyFault | undefined {
  const status = Envelope.safeParse(reply.json).data?.base_resp;
  if (!status?.status_code) return undefined;
  const { status_code: code, status_msg: words } = status;
  return {
    reason: codesByReason.find(([, codes]) => codes.includes(code))?.[0] ?? "badRequest",
    explanation: `${words} (code ${code}).${adviceByCode[code] ?? ""}`,
  };
}

/** A `baseUrl` shared with MiniMax's chat models ends in the name of their dialect. */
export const minimaxOrigin = (baseUrl: string): string => baseUrl.replace(/(\/anthropic)?(\/v1)?$/, "");
