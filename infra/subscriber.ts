import { eventCatalog } from "@mediabus/core/events/catalog";
import { eventSource } from "@mediabus/core/events/envelope";
import * as z from "zod";
import { alarmOnLostEvents } from "./alarms.ts";
import { checked, checkName } from "./check-args.ts";
import { admit, defineQueue } from "./queues.ts";
import type { Stack } from "./stack.ts";
import type { SubscribeArgs, Subscriber, Subscription } from "./subscriber-args.ts";
import { overlay } from "./transform.ts";

const Filter = z.strictObject({
  types: z
    .array(z.enum(Object.keys(eventCatalog)))
    .min(1)
    .optional(),
  detail: z.record(z.string(), z.unknown()).optional(),
});
const sstMemoryMb = 1024;

interface Source {
  stack: Stack;
  /** What a new function is linked to. */
  component: $util.ComponentResource;
  alarmTopic: aws.sns.Topic;
}

export function defineSubscriber(source: Source, name: string, target: Subscriber, args: SubscribeArgs): Subscription {
  // A linked function waits for every child of the component. As a child, its own target would wait for it in turn.
  const stack = { ...source.stack, child: source.stack.beside };
  checkName(name);
  const { types, detail } = checked(name, Filter, args);
  // The word keeps a subscriber called `Ingest` from our own function. A rule's name has room for little more.
  const part = `On${name}`;
  const id = stack.id(part);
  const eventBusName = stack.bus.name;
  const eventPattern = $jsonStringify({ source: [eventSource], "detail-type": types, detail });
  const rule = new aws.cloudwatch.EventRule(id, { eventBusName, eventPattern }, stack.child());
  const fromRule = { service: "events", sourceArn: rule.arn } as const;

  const deadLetters = defineQueue(stack, `${part}DeadLetters`, 0);
  const mayFail = admit(stack, `${part}DeadLetters`, deadLetters, fromRule);
  alarmOnLostEvents(stack, source.alarmTopic, name, deadLetters);

  const deliverTo = (arn: $util.Output<string>, mayDeliver: $util.Resource): unknown =>
    new aws.cloudwatch.EventTarget(
      `${id}Target`,
      { eventBusName, rule: rule.name, targetId: "subscriber", arn, deadLetterConfig: { arn: deadLetters.arn } },
      stack.child({ dependsOn: [mayDeliver, mayFail] }),
    );
  if (target instanceof sst.aws.Queue) {
    deliverTo(target.arn, admit(stack, `${part}Queue`, target, fromRule));
    return { rule, deadLetters };
  }

  const handler = defineHandler({ ...source, stack }, `${id}Handler`, target, deadLetters);
  const invoke = { action: "lambda:InvokeFunction", principal: "events.amazonaws.com", sourceArn: rule.arn };
  const permission = new aws.lambda.Permission(
    `${id}Permission`,
    { ...invoke, function: handler.arn, qualifier: handler.qualifier.apply((qualifier) => qualifier as string) },
    stack.child(),
  );
  deliverTo(handler.targetArn, permission);
  return { rule, deadLetters, function: handler };
}

/** EventBridge's part ends once Lambda has the event, so a handler that throws needs the queue as its own too. */
function defineHandler(
  { stack, component }: Source,
  id: string,
  target: string | sst.aws.FunctionArgs,
  deadLetters: sst.aws.Queue,
): sst.aws.Function {
  const args = typeof target === "string" ? { handler: target } : target;
  if (!args.handler || (typeof args.handler === "string" && args.handler.startsWith("arn:"))) {
    throw new Error(
      "subscribe() takes a handler's path, a function's arguments or a queue. For others, use nodes.bus.",
    );
  }
  const keep = { actions: ["sqs:SendMessage"], resources: [deadLetters.arn] };
  return new sst.aws.Function(
    id,
    {
      ...args,
      memory: args.memory ?? (stack.options.maxMemory < sstMemoryMb ? `${stack.options.maxMemory} MB` : undefined),
      link: $output(args.link ?? []).apply((links) => [...new Set([component, ...links])]),
      permissions: $output(args.permissions ?? []).apply((permissions) => [keep, ...permissions]),
      transform: {
        ...args.transform,
        function: overlay({ deadLetterConfig: { targetArn: deadLetters.arn } }, args.transform?.function),
      },
    },
    stack.child(),
  );
}
