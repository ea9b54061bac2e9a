import type { Usage } from "@mediabus/core/attempt";
import * as z from "zod";
import { extra } from "../../answers.ts";
import type { Reply } from "../../http/reply.ts";

const count = extra(z.number());
const Billed = z.object({
  usageMetadata: z.object({ promptTokenCount: count, candidatesTokenCount: count, thoughtsTokenCount: count }),
});

export function usageOf(reply: Reply): Usage | undefined {
  const usage = Billed.safeParse(reply.json).data?.usageMetadata;
  return (
    usage && {
      inputTokens: usage.promptTokenCount,
      // Thinking is billed as output.
      outputTokens: (usage.candidatesTokenCount ?? 0) + (usage.thoughtsTokenCount ?? 0),
    }
  );
}
