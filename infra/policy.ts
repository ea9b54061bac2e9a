import type { Scope } from "./scope.ts";
import { transformed } from "./transform.ts";

type Text = $util.Input<string>;

export interface Statement {
  Effect: "Allow" | "Deny";
  Action: string[];
  Resource?: Text[];
  Principal?: { Service: string };
  Condition?: Record<string, Record<string, Text | Text[]>>;
}

export function allow(actions: string[], resources: Text[]): Statement {
  return { Effect: "Allow", Action: actions, Resource: resources };
}

export const arnsOf = (resources: { arn: Text }[]): Text[] => resources.map(({ arn }) => arn);

export function policyOf(statements: Statement[]): $util.Output<string> {
  return $jsonStringify({ Version: "2012-10-17", Statement: statements });
}

/** The user's KMS key, if there is one, but only as those services use it on the caller's behalf. */
export function useKmsKey({ options, region }: Scope, services: string[]): Statement[] {
  if (!options.kmsKey) return [];
  const via = services.map((service) => $interpolate`${service}.${region}.amazonaws.com`);
  const use = allow(["kms:Decrypt", "kms:GenerateDataKey"], [options.kmsKey]);
  return [{ ...use, Condition: { StringEquals: { "kms:ViaService": via } } }];
}

/** A role that may do what its statements say and nothing else. Its ARN is known only once they are attached. */
export function defineRole(
  scope: Scope,
  name: string,
  trust: Pick<Statement, "Principal" | "Condition">,
  statements: Statement[],
): $util.Output<string> {
  const id = scope.id(name);
  const assumeRolePolicy = policyOf([{ Effect: "Allow", Action: ["sts:AssumeRole"], ...trust }]);
  const role = new aws.iam.Role(
    ...transformed(scope.options.transform.role, `${id}Role`, { assumeRolePolicy }, scope.child()),
  );
  const policy = new aws.iam.RolePolicy(
    `${id}Policy`,
    { role: role.name, policy: policyOf(statements) },
    scope.child(),
  );
  return policy.id.apply(() => role.arn);
}
