import { stableId } from "@mediabus/core/ids";
import type { Options } from "./check-args.ts";

/** What Lambda's 64 characters leave, after `-document-worker` and a hash. */
const longestTitle = 40;

/** Where one component lives, and what its resources are called. */
export interface Scope {
  options: Options;
  /** What `--stage` and `connect({ stage })` find it by, and its metrics' dimension: `bot/production/Media`. */
  stage: string;
  /** Where its SSM parameters live. */
  parameterPath: string;
  /** What its names in AWS start with. */
  prefix: string;
  /** Whether buckets and tables outlive `sst remove`. */
  keepsData: boolean;
  region: $util.Output<string>;
  accountId: $util.Output<string>;
  partition: $util.Output<string>;
  /** `audio-worker` as Pulumi knows it: `MediaAudioWorker`. Another id is another resource. */
  id(name: string): string;
  /** The options that every resource of the component is made with. */
  child(more?: $util.CustomResourceOptions): $util.CustomResourceOptions;
  /** The same for a resource that stands outside it, and so may wait for the whole component. */
  beside(more?: $util.CustomResourceOptions): $util.CustomResourceOptions;
  /** A name that is easy to find in the console: `mediabus-production-ingest`. */
  physicalName(name: string): string;
  arnOf(service: string, resource: $util.Input<string>): $util.Output<string>;
}

/**
 * A standalone component's resources have no parent and no prefix. That is how they were released, before there was a
 * component, and Pulumi would take a change of either for a new resource.
 */
export function scopeOf(
  component: $util.ComponentResource,
  name: string,
  options: Options,
  { parent, protect }: $util.ComponentResourceOptions,
): Scope {
  const { standalone } = options;
  const stage = standalone ? $app.stage : `${$app.name}/${$app.stage}/${name}`;
  const prefix = standalone ? `${$app.name}-${$app.stage}` : uniquePrefix(stage);
  const inside = { parent: component };
  const outside = { parent, protect, provider: component.getProvider("aws:index:Provider") };
  const { region } = aws.getRegionOutput({}, inside);
  const { accountId } = aws.getCallerIdentityOutput({}, inside);
  const { partition } = aws.getPartitionOutput({}, inside);
  return {
    options,
    stage,
    parameterPath: `/mediabus/${stage}`,
    prefix,
    keepsData: $app.removal !== "remove",
    region,
    accountId,
    partition,
    id: (part) => (standalone ? "" : name) + part.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase()),
    child: (more) => ({ ...(standalone ? outside : inside), ...more }),
    beside: (more) => ({ ...outside, ...more }),
    physicalName: (part) => `${prefix}-${part}`,
    arnOf: (service, resource) => $interpolate`arn:${partition}:${service}:${region}:${accountId}:${resource}`,
  };
}

/** The hash keeps apart names that are cut short, and the app `shop` at `eu-prod` from `shop-eu` at `prod`. */
function uniquePrefix(stage: string): string {
  const title = stage.replace(/[/-]+/g, "-").slice(0, longestTitle).replace(/-$/, "");
  return `${title}-${stableId("component", stage).slice(0, 6)}`;
}
