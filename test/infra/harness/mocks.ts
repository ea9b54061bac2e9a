// Stands where Pulumi's engine and the AWS provider would: records each resource, and makes up what AWS would answer.
// Names and ARNs are those of the local stack, so that it can be provisioned from the graph as it is.

const region = "us-east-1";
const accountId = "000000000000";
const registry = `${accountId}.dkr.ecr.${region}.amazonaws.com`;
const arn = (service, resource) => `arn:aws:${service}:${region}:${accountId}:${resource}`;

/** `MusicTasksTable` is `mediabus-local-music-tasks`, where SST would add a random suffix. */
function steadyName(app, logicalName) {
  const words = logicalName.replace(/(Bucket|Queue|Table|Bus)$/, "").match(/[A-Z][a-z\d]*/g);
  return `${app.name}-${app.stage}-${words.join("-").toLowerCase()}`;
}

const namedForUs = {
  "aws:s3/bucket:Bucket": (name) => ({ bucket: name, arn: `arn:aws:s3:::${name}` }),
  "aws:sqs/queue:Queue": (name) => ({
    arn: arn("sqs", name),
    url: `https://sqs.${region}.amazonaws.com/${accountId}/${name}`,
  }),
  "aws:dynamodb/table:Table": (name) => ({
    arn: arn("dynamodb", `table/${name}`),
    streamArn: arn("dynamodb", `table/${name}/stream/latest`),
  }),
  "aws:cloudwatch/eventBus:EventBus": (name) => ({ arn: arn("events", `event-bus/${name}`) }),
  "aws:cloudwatch/eventRule:EventRule": (name) => ({ arn: arn("events", `rule/${name}`) }),
  "aws:iam/role:Role": (name) => ({ arn: `arn:aws:iam::${accountId}:role/${name}` }),
};

const namedByUs = {
  "aws:lambda/function:Function": (name) => ({ arn: arn("lambda", `function:${name}`) }),
  "aws:lambda/functionUrl:FunctionUrl": () => ({
    functionUrl: `https://${"0".repeat(32)}.lambda-url.${region}.on.aws/`,
  }),
  "aws:cloudwatch/logGroup:LogGroup": (name) => ({ arn: arn("logs", `log-group:${name}`) }),
  "aws:cloudwatch/metricAlarm:MetricAlarm": (name) => ({ arn: arn("cloudwatch", `alarm:${name}`) }),
  "aws:sfn/stateMachine:StateMachine": (name) => ({ arn: arn("states", `stateMachine:${name}`) }),
  "aws:sns/topic:Topic": (name) => ({ arn: arn("sns", name) }),
  "aws:ssm/parameter:Parameter": (name) => ({ arn: arn("ssm", `parameter${name}`) }),
  "aws:ecr/repository:Repository": (name) => ({ registryId: accountId, repositoryUrl: `${registry}/${name}` }),
  "random:index/randomBytes:RandomBytes": () => ({ base64: Buffer.alloc(32).toString("base64") }),
  "docker-build:index:Image": () => ({ digest: `sha256:${"0".repeat(64)}` }),
};

export function outputsOf(app, { type, name: logicalName, inputs }) {
  if (!namedForUs[type]) return namedByUs[type]?.(inputs.name);
  const name = steadyName(app, logicalName);
  return { name, ...namedForUs[type](name) };
}

const lookups = {
  "aws:index/getRegion:getRegion": () => ({ region }),
  "aws:index/getPartition:getPartition": () => ({ partition: "aws" }),
  "aws:index/getCallerIdentity:getCallerIdentity": () => ({ accountId }),
  "aws:ecr/getAuthorizationToken:getAuthorizationToken": () => ({
    proxyEndpoint: `https://${registry}`,
    userName: "AWS",
    password: "registry-password",
  }),
  // The statements stay in Pulumi's own shape.
  "aws:iam/getPolicyDocument:getPolicyDocument": ({ statements }) => ({
    json: JSON.stringify({ statements }),
    statements,
  }),
};

export function lookUp({ token, inputs }) {
  if (!lookups[token]) throw new Error(`No mock answers ${token}. Add one to test/infra/harness/mocks.ts.`);
  return lookups[token](inputs);
}
