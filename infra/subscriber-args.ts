import type { DetailType } from "@mediabus/core/events/catalog";

/** A handler's path, the arguments of a new function, or a queue of your own. */
export type Subscriber = string | sst.aws.FunctionArgs | sst.aws.Queue;

export interface SubscribeArgs {
  /** The default is every type. */
  types?: DetailType[];
  /** An EventBridge pattern for the event's `detail`, such as `{ context: { channel: ["telegram"] } }`. */
  detail?: Record<string, unknown>;
}

export interface Subscription {
  rule: aws.cloudwatch.EventRule;
  /** Holds for 14 days each event that could not be delivered, or that the function failed on three times. */
  deadLetters: sst.aws.Queue;
  /** Absent for a queue. */
  function?: sst.aws.Function;
}
