import { join } from "node:path";
import { blueprintOf } from "./blueprint.ts";
import { repository } from "./platform.ts";

/** The local stack always has the HTTP API, and webhooks. */
export const localDeployment = { stage: "local", args: { http: true, webhooks: true } };

/** The statements of the role that a function or state machine runs as. */
export function statementsOf(graph, roleArn) {
  const role = graph.all("Role").find(({ arn }) => arn === roleArn);
  return graph
    .all("RolePolicy")
    .filter((policy) => policy.role === role.name)
    .flatMap(({ policy }) => JSON.parse(policy).Statement);
}

/** The resources on which each action is allowed. */
export function grantsIn(statements) {
  const grants = {};
  for (const { Action, Resource } of statements) {
    for (const action of Action) grants[action] = [...new Set([...(grants[action] ?? []), ...Resource])];
  }
  return grants;
}

const grantsOf = (graph) =>
  Object.fromEntries(graph.all("Function").map(({ name, role }) => [name, grantsIn(statementsOf(graph, role))]));

/** What is derived from the graph of the `local` stage and committed, so that starting a stack needs no SST. */
export function generatedFiles(graph) {
  return Object.entries({
    "packages/local/src/stack/blueprint.generated.json": blueprintOf(graph.resources),
    "test/support/stack/grants.generated.json": grantsOf(graph),
  }).map(([path, value]) => ({ path: join(repository, path), text: `${JSON.stringify(value, null, 2)}\n` }));
}
