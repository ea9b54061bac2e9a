const arn = (service, resource) => `arn:aws:${service}:us-east-1:000000000000:${resource}`;

const transactionActions = {
  Put: "PutItem",
  Update: "UpdateItem",
  Delete: "DeleteItem",
  Get: "GetItem",
  ConditionCheck: "ConditionCheckItem",
};
const table = ({ TableName, IndexName }) =>
  arn("dynamodb", `table/${TableName}${IndexName ? `/index/${IndexName}` : ""}`);

/** The `[action, resource]` pairs that IAM checks for a call to each JSON service. */
const jsonNeeds = {
  dynamodb: (operation, input) =>
    input.TransactItems?.flatMap(Object.entries).map(([kind, item]) => [transactionActions[kind], table(item)]) ?? [
      [operation, table(input)],
    ],
  sqs: (operation, { QueueUrl }) => [[operation.replace(/Batch$/, ""), arn("sqs", QueueUrl?.split("/").at(-1))]],
  events: (operation, { Entries = [{}] }) =>
    Entries.map(({ EventBusName = "default" }) => [operation, arn("events", `event-bus/${EventBusName}`)]),
  ssm: (operation, { Name, Names = [Name] }) => Names.map((name) => [operation, arn("ssm", `parameter${name}`)]),
  states: (operation, input) => [[operation, input.executionArn ?? input.stateMachineArn]],
};

const objectOperations = {
  GET: "GetObject",
  HEAD: "HeadObject",
  PUT: "PutObject",
  POST: "PutObject",
  DELETE: "DeleteObject",
};

function describeS3({ method, path, copySource, status }) {
  const [, bucket, key, query] = /^\/?([^/?]+)\/?([^?]*)\??(.*)/.exec(path);
  const parameters = new URLSearchParams(query);
  const bucketArn = `arn:aws:s3:::${bucket}`;
  if (!key) {
    return parameters.has("versions")
      ? { action: "ListObjectVersions", needs: [["ListBucketVersions", bucketArn]] }
      : { action: "ListObjectsV2", needs: [["ListBucket", bucketArn]] };
  }
  const action = method === "DELETE" && parameters.has("uploadId") ? "AbortMultipartUpload" : objectOperations[method];
  const permission = action.replace("Head", "Get") + (parameters.has("versionId") ? "Version" : "");
  const needs = [[permission, `${bucketArn}/${decodeURIComponent(key)}`]];
  // AWS says that a key is missing only to those who may list the bucket.
  if (status === 404 && permission.startsWith("Get")) needs.push(["ListBucket", bucketArn]);
  if (copySource) needs.push(...describeS3({ method: "GET", path: copySource }).needs);
  return { action: copySource ? "CopyObject" : action, needs };
}

function describeOther({ service, target, method, path, input }) {
  if (service === "lambda" && /\/account-settings\/?$/.test(path)) {
    return { action: "GetAccountSettings", needs: [["GetAccountSettings", "*"]] };
  }
  const action = target?.split(".").at(-1) ?? `${method} ${path}`;
  // A call that we cannot place needs what no role has, so that it is noticed.
  return { action, needs: jsonNeeds[service]?.(action, input) ?? [[action, "an unknown resource"]] };
}

/** A recorded request as the API call that it is, with the permissions that AWS would ask of it. */
export function describeCall(functionName, request) {
  const { service, status, requestBytes, responseBytes, at } = request;
  const { action, needs } = service === "s3" ? describeS3(request) : describeOther(request);
  const permissions = needs.map(([name, resource]) => ({ action: `${service}:${name}`, resource }));
  return { function: functionName, service, action, permissions, status, requestBytes, responseBytes, at };
}

/** `grants` gives the resources of each action. Our policies have no conditions, and `*` only at an ARN's end. */
export function allows(grants, { action, resource }) {
  return (grants[action] ?? []).some((granted) =>
    granted.endsWith("*") ? resource.startsWith(granted.slice(0, -1)) : granted === resource,
  );
}
