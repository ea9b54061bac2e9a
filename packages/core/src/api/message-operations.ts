import * as z from "zod";
import { Input } from "../events/message-events.ts";
import { Kind } from "../kind.ts";

export const MessageState = z.enum(["queued", "running", "understood", "rejected"]);

export const MessageOutcome = z.enum(["ok", "skipped", "partial", "failed"]);
export type MessageOutcome = z.infer<typeof MessageOutcome>;

export const MessageSummary = z.object({
  messageId: z.string(),
  run: z.number(),
  state: MessageState,
  outcome: MessageOutcome.optional().describe("Once it has ended: the worst of its attachments'. Rejected is failed."),
  input: Input,
  sessionKey: z.string().optional(),
  tenant: z.string().optional(),
  createdAt: z.string(),
  progress: z
    .object({ done: z.number(), total: z.number() })
    .describe("Jobs: attachments, and the parts of long ones."),
  statusLine: z.string().optional(),
  resultUri: z.string().optional().describe("The detail of `Media Understood`, or of `Input Rejected`."),
});
export type MessageSummary = z.infer<typeof MessageSummary>;

export const MessageList = z.object({ messages: z.array(MessageSummary), cursor: z.string().optional() });
export type MessageList = z.infer<typeof MessageList>;

/** A message described and not sent, for `plan_message`. */
export const PlanMessageArguments = z.strictObject({
  attachments: z
    .array(
      z.strictObject({
        uri: z.string(),
        contentType: z.string(),
        bytes: z.number(),
        kind: Kind.optional(),
      }),
    )
    .max(100),
  sessionKey: z.string().optional(),
  channel: z.string().optional(),
  chatType: z.string().optional(),
  activeModel: z.string().optional(),
});
export type PlanMessageArguments = z.infer<typeof PlanMessageArguments>;

const skip = z.object({ reason: z.string(), message: z.string() }).optional();

/** What would be done with each attachment, and why. */
export const MessagePlan = z.object({
  attachments: z.array(
    z.object({
      index: z.number(),
      uri: z.string(),
      contentType: z.string(),
      bytes: z.number(),
      kind: Kind.optional(),
      skip,
      chain: z.array(z.object({ model: z.string(), origin: z.string(), skip })),
    }),
  ),
});
export type MessagePlan = z.infer<typeof MessagePlan>;
