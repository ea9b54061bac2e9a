// All that `import "mediabus/sst"` gives. SST's globals must be there, so a config imports it inside `run()`.
import { accessTo } from "./access.ts";
import { defineAlarms } from "./alarms.ts";
import { defineApi } from "./api.ts";
import type { MediabusArgs } from "./args.ts";
import { checkArgs } from "./check-args.ts";
import { defineDashboard } from "./dashboard.ts";
import { defineOutbox, defineSweeper } from "./delivery.ts";
import { defineHttp } from "./http.ts";
import { type Link, linkOf } from "./link.ts";
import { defineMusic } from "./music.ts";
import type { Coordinates, Outputs } from "./outputs.ts";
import { policyOf } from "./policy.ts";
import { scopeOf } from "./scope.ts";
import { defineStack } from "./stack.ts";
import { defineSubscriber } from "./subscriber.ts";
import type { SubscribeArgs, Subscriber, Subscription } from "./subscriber-args.ts";
import { defineUnderstanding } from "./understanding.ts";
import { defineWebhookSender } from "./webhooks.ts";

export type { MediabusArgs, SubscribeArgs };

/** The whole service, in your own SST app. Link it to a function, and `connect()` there needs no arguments. */
export class Mediabus extends $util.ComponentResource {
  /** Names, ARNs and policies, to return from `run()` or to hand to your own resources. */
  readonly outputs: Outputs;
  readonly nodes: { inbox: sst.aws.Bucket; results: sst.aws.Bucket; bus: sst.aws.Bus; alarmTopic: aws.sns.Topic };
  /** Sends events to a function or a queue, with a dead-letter queue and an alarm on it. A function is linked. */
  readonly subscribe: (name: string, subscriber: Subscriber, args?: SubscribeArgs) => Subscription;
  /** What SST calls for `link: [media]`. */
  readonly getSSTLink: () => Link;

  constructor(name: string, args: MediabusArgs = {}, opts: $util.ComponentResourceOptions = {}) {
    super("mediabus:index:Mediabus", name, {}, opts);
    const stack = defineStack(scopeOf(this, name, checkArgs(name, args), opts));
    const { inbox, results, bus, stage } = stack;

    const music = defineMusic(stack);
    const http = stack.options.http && defineHttp(stack, stack.options.http.origins);
    const functions = {
      ...defineUnderstanding(stack),
      outbox: defineOutbox(stack, music.machine),
      sweeper: defineSweeper(stack, music.machine),
      api: defineApi(stack),
      ...(http && { http: http.lambda }),
      ...(stack.webhookQueue && { webhook: defineWebhookSender(stack, stack.webhookQueue) }),
      "music-step": music.step,
    };
    const { alarmTopic, alarms } = defineAlarms(stack, functions);
    const dashboard = defineDashboard(stack, { functions, alarms });

    const coordinates: Coordinates = {
      inboxBucket: inbox.name,
      resultsBucket: results.name,
      busName: bus.name,
      apiFunction: functions.api.name,
      tasksTable: stack.tasks.name,
      messagesTable: stack.messages.name,
      stateMachineArn: music.machine.arn,
      region: stack.region,
      ...(http && { httpUrl: http.url }),
    };
    // How the client and `--stage NAME` find the stack.
    const parameter = new aws.ssm.Parameter(
      stack.id("Coordinates"),
      { name: `${stack.parameterPath}/stack`, type: "String", value: $jsonStringify(coordinates) },
      stack.child(),
    );
    const access = accessTo(stack, functions.api, parameter);

    this.outputs = {
      ...coordinates,
      stage,
      alarmTopicArn: alarmTopic.arn,
      dashboard: dashboard.dashboardName,
      uploaderPolicy: policyOf(access.uploader),
      subscriberPolicy: policyOf(access.subscriber),
    };
    this.nodes = { inbox, results, bus, alarmTopic };
    this.subscribe = (subscriberName, subscriber, filter = {}) =>
      defineSubscriber({ stack, component: this, alarmTopic }, subscriberName, subscriber, filter);
    this.getSSTLink = () => linkOf(name, this.outputs, access.client);
    this.registerOutputs();
  }
}
