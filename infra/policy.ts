import { logicalName } from "./stage.ts";

type Text = $util.Input<string>;

export interface Statement {
  Effect: "Allow";
  Action: string[];
  Resource?: Text[];
  Principal?: { Service: string };
  Condition?: Record<string, Record<string, Text>>;
}

export function allow(actions: string[], resources: Text[]): Statement {
  return { Effect: "Allow", Action: actions, Resource: resources };
}

export function policyOf(statements: Statement[]): $util.Output<string> {
  return $jsonStringify({ Version: "2012-10-17", Statement: statements });
}

/** A role that may do what its statements say and nothing else. Its ARN is known only once they are attached. */
export function defineRole(
  name: string,
  trust: Pick<Statement, "Principal" | "Condition">,
  statements: Statement[],
): $util.Output<string> {
  const role = new aws.iam.Role(`${logicalName(name)}Role`, {
    assumeRolePolicy: policyOf([{ Effect: "Allow", Action: ["sts:AssumeRole"], ...trust }]),
  });
  const policy = new aws.iam.RolePolicy(`${logicalName(name)}Policy`, {
    role: role.name,
    policy: policyOf(statements),
  });
  return policy.id.apply(() => role.arn);
}
