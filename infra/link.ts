import type { Outputs } from "./outputs.ts";
import type { Statement } from "./policy.ts";

export interface Link {
  /** `Resource.Media` in a linked program, which `connect()` takes as it is. */
  properties: Pick<Outputs, "inboxBucket" | "resultsBucket" | "busName" | "apiFunction" | "region" | "stage">;
  include: { type: string }[];
}

export function linkOf(name: string, outputs: Outputs, statements: Statement[]): Link {
  const { inboxBucket, resultsBucket, busName, apiFunction, region, stage } = outputs;
  const properties = { inboxBucket, resultsBucket, busName, apiFunction, region, stage };
  // SST sets this variable for a container and a shell, but hands a function its links in an encrypted file.
  const variable = { type: "environment", env: { [`SST_RESOURCE_${name}`]: $jsonStringify(properties) } };
  return { properties, include: [variable, ...statements.map(permissionOf)] };
}

function permissionOf({ Action, Resource = [], Condition }: Statement): { type: string } {
  const conditions =
    Condition &&
    Object.entries(Condition).flatMap(([test, variables]) =>
      Object.entries(variables).map(([variable, values]) => ({ test, variable, values: [values].flat() })),
    );
  return sst.aws.permission({ actions: Action, resources: Resource, conditions });
}
