import type { MessagePlan } from "@mediabus/core/api/message-operations";
import { dim, outcome, table, type View } from "../terminal/view.ts";
import { attachmentHeading, because } from "./attachment.ts";

export type Chain = MessagePlan["attachments"][number]["chain"];

export function planView({ attachments }: MessagePlan): View {
  return attachments.flatMap((attachment) => [
    attachmentHeading(attachment),
    ...(attachment.skip ? table([[outcome("skipped"), because(attachment.skip)]], "  ") : []),
    ...chainView(attachment.chain),
  ]);
}

export function chainView(chain: Chain): View {
  const rows = chain.map(({ model, origin, skip }, index) => [
    `${index + 1}.`,
    model,
    dim(origin),
    ...(skip ? [outcome("skipped"), because(skip)] : []),
  ]);
  return table(rows, "  ");
}
