export const region = aws.getRegionOutput().region;
export const accountId = aws.getCallerIdentityOutput().accountId;
export const partition = aws.getPartitionOutput().partition;

/** Whether buckets and tables outlive `sst remove`. */
export const keepsData = $app.removal !== "remove";

/** Where this stage's SSM parameters live. */
export const parameterPath = `/mediabus/${$app.stage}`;

/** A name that is easy to find in the console: `mediabus-production-ingest`. */
export function physicalName(name: string): string {
  return `${$app.name}-${$app.stage}-${name}`;
}

/** `audio-worker` as SST wants a resource to be called: `AudioWorker`. */
export function logicalName(name: string): string {
  return name.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function arnOf(service: string, resource: $util.Input<string>): $util.Output<string> {
  return $interpolate`arn:${partition}:${service}:${region}:${accountId}:${resource}`;
}
