import type { Reason } from "@mediabus/core/failure";
import * as z from "zod";
import type { Reply } from "./reply.ts";

/** What is wrong with a reply. Only `unavailable` and `rateLimit` are retried. */
export interface ReplyFault {
  reason: Reason;
  explanation?: string;
  retryAfterMs?: number;
}

const reasonByStatus: Record<number, Reason> = {
  401: "auth",
  402: "quota",
  403: "auth",
  408: "unavailable",
  409: "unavailable",
  413: "tooLarge",
  424: "unavailable",
  429: "rateLimit",
  498: "unavailable",
};

/** Vendors send these under statuses that mean something else: a spent balance as 400 or 429, a bad key as 400. */
const reasonByWording: [RegExp, Reason][] = [
  [
    /insufficient_quota|"quota_exceeded"|credit.balance|spend_limit|usage limits|blocked_api_access|billing_error|PerDay/,
    "quota",
  ],
  [/API_KEY_INVALID/, "auth"],
  [/content_policy_violation/, "contentPolicy"],
  [/image_too_large|image_dimensions_too_large/, "tooLarge"],
];

const message = z.object({ message: z.string() }).transform((error) => error.message);
const Explanation = z.union([
  z.object({ error: z.union([z.string(), message]) }).transform((body) => body.error),
  message,
  z.object({ err_msg: z.string() }).transform((body) => body.err_msg),
  z.object({ Message: z.string() }).transform((body) => body.Message),
  z.object({ detail: z.union([z.string(), message]) }).transform((body) => body.detail),
]);

/** The fault in a reply whose status is no success. */
export function faultOf(reply: Reply): ReplyFault {
  const { status } = reply;
  if (status < 400) {
    return { reason: "badRequest", explanation: "Redirects are not followed. Set baseUrl to the final address." };
  }
  const text = reply.bytes.toString();
  const byWording = status < 500 ? reasonByWording.find(([wording]) => wording.test(text))?.[1] : undefined;
  return {
    reason: byWording ?? reasonByStatus[status] ?? (status < 500 ? "badRequest" : "unavailable"),
    explanation: Explanation.safeParse(reply.json).data ?? (text.trimStart().startsWith("<") ? undefined : text),
    retryAfterMs: delayAskedBy(reply, text),
  };
}

const ErrorEnvelope = z.object({
  error: z.union([z.string().min(1), z.object({ code: z.int().min(400).max(599).catch(400) })]),
});

/** Gateways and self-hosted servers report some errors inside a 200, with the status that they meant as its code. */
export function judgeErrorInside(reply: Reply): ReplyFault | undefined {
  const error = reply.status < 300 ? ErrorEnvelope.safeParse(reply.json).data?.error : undefined;
  if (!error) return undefined;
  return faultOf({ ...reply, status: typeof error === "string" ? 400 : error.code });
}

function delayAskedBy({ headers }: Reply, text: string): number | undefined {
  return [
    Number(headers["retry-after-ms"]),
    Number(headers["retry-after"]) * 1000,
    Date.parse(headers["retry-after"] ?? "") - Date.now(),
    // Gemini puts it in the body.
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(text)?.[1]) * 1000,
  ].find(Number.isFinite);
}
