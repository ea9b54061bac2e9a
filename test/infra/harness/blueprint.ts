/** What the local stack does without: the emulator enforces no access rules, keeps nothing and has no one to alert. */
const ignored = [
  "aws:cloudwatch/dashboard:Dashboard",
  "aws:cloudwatch/logGroup:LogGroup",
  "aws:cloudwatch/metricAlarm:MetricAlarm",
  "aws:ecr/lifecyclePolicy:LifecyclePolicy",
  "aws:ecr/repository:Repository",
  "aws:ecr/repositoryPolicy:RepositoryPolicy",
  "aws:iam/role:Role",
  "aws:iam/rolePolicy:RolePolicy",
  "aws:lambda/functionRecursionConfig:FunctionRecursionConfig",
  "aws:lambda/permission:Permission",
  "aws:s3/bucketLifecycleConfiguration:BucketLifecycleConfiguration",
  "aws:s3/bucketPolicy:BucketPolicy",
  "aws:s3/bucketPublicAccessBlock:BucketPublicAccessBlock",
  "aws:s3/bucketServerSideEncryptionConfiguration:BucketServerSideEncryptionConfiguration",
  "aws:sns/topic:Topic",
  "aws:sqs/queuePolicy:QueuePolicy",
  "docker-build:index:Image",
];

/** Pulumi's `{ batchSize }` as the SDK's `{ BatchSize }`, at every depth. */
function sdkCase(value) {
  if (Array.isArray(value)) return value.map(sdkCase);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key[0].toUpperCase() + key.slice(1), sdkCase(inner)]),
  );
}

const keySchema = ({ hashKey, rangeKey }) => [
  { attributeName: hashKey, keyType: "HASH" },
  ...(rangeKey ? [{ attributeName: rangeKey, keyType: "RANGE" }] : []),
];

/** For each Pulumi type: its section of the blueprint, and the request that creates it. */
const translations = {
  "aws:s3/bucket:Bucket": ["buckets", ({ bucket }) => sdkCase({ bucket })],
  "aws:s3/bucketVersioning:BucketVersioning": [
    "versioning",
    ({ bucket, versioningConfiguration }) => sdkCase({ bucket, versioningConfiguration }),
  ],
  "aws:s3/bucketCorsConfiguration:BucketCorsConfiguration": [
    "cors",
    ({ bucket, corsRules }) => ({ Bucket: bucket, CORSConfiguration: { CORSRules: sdkCase(corsRules) } }),
  ],
  "aws:s3/bucketNotification:BucketNotification": [
    "notifications",
    ({ bucket, queues }) => {
      const queueConfigurations = queues.map(({ filterPrefix, ...queue }) => ({
        ...queue,
        filter: { key: { filterRules: [{ name: "prefix", value: filterPrefix }] } },
      }));
      return sdkCase({ bucket, notificationConfiguration: { queueConfigurations } });
    },
  ],
  "aws:sqs/queue:Queue": [
    "queues",
    ({ name, visibilityTimeoutSeconds, redrivePolicy }) =>
      sdkCase({ queueName: name, attributes: { visibilityTimeout: String(visibilityTimeoutSeconds), redrivePolicy } }),
  ],
  "aws:dynamodb/table:Table": [
    "tables",
    ({ name, billingMode, attributes, globalSecondaryIndexes: indexes, streamEnabled, streamViewType, ...keys }) =>
      sdkCase({
        tableName: name,
        billingMode,
        attributeDefinitions: attributes.map(({ name, type }) => ({ attributeName: name, attributeType: type })),
        keySchema: keySchema(keys),
        globalSecondaryIndexes: indexes.length === 0 ? undefined : indexes.map(indexOf),
        streamSpecification: streamEnabled ? { streamEnabled, streamViewType } : undefined,
      }),
  ],
  "aws:cloudwatch/eventBus:EventBus": ["buses", ({ name }) => sdkCase({ name })],
  "aws:ssm/parameter:Parameter": [
    "parameters",
    ({ name, kind, value }) => sdkCase({ name, type: kind, value: value.secret }),
  ],
  "aws:lambda/function:Function": [
    "functions",
    ({ name, role, timeout, memorySize, packageType, code, tags }) => ({
      name,
      bundle: packageType === "Image" ? "dist/handlers/worker" : code.assets["."].path,
      keyUses: tags?.["mediabus:keys"].split(" ") ?? [],
      role,
      timeout,
      memorySize,
    }),
  ],
  "aws:lambda/functionUrl:FunctionUrl": ["functionUrls", ({ functionName }) => sdkCase({ functionName })],
  "aws:sfn/stateMachine:StateMachine": [
    "stateMachines",
    ({ name, kind, roleArn, definition }) => ({ name, type: kind, roleArn, definition }),
  ],
  "aws:lambda/eventSourceMapping:EventSourceMapping": [
    "mappings",
    ({ type, id, kind, retained, pulumi, ...request }) => sdkCase(request),
  ],
  "aws:cloudwatch/eventRule:EventRule": [
    "rules",
    ({ name, scheduleExpression, eventPattern }) => sdkCase({ name, scheduleExpression, eventPattern }),
  ],
  "aws:cloudwatch/eventTarget:EventTarget": [
    "targets",
    ({ rule, id, arn }) => sdkCase({ rule, targets: [{ id, arn }] }),
  ],
};

function indexOf({ name, projectionType, nonKeyAttributes, ...keys }) {
  return { indexName: name, keySchema: keySchema(keys), projection: { projectionType, nonKeyAttributes } };
}

/** Reduces the graph of the `local` stage to what packages/local/src/stack provisions. */
export function blueprintOf(resources) {
  const blueprint = Object.fromEntries(Object.values(translations).map(([section]) => [section, []]));
  for (const resource of resources.filter(({ type }) => !ignored.includes(type))) {
    if (!translations[resource.type]) {
      throw new Error(
        `The local stack neither creates nor ignores ${resource.type}. See test/infra/harness/blueprint.ts.`,
      );
    }
    const [section, translate] = translations[resource.type];
    blueprint[section].push(translate(resource));
  }
  return { settings: sharedSettings(resources), ...blueprint };
}

function sharedSettings(resources) {
  const [settings, ...others] = resources.flatMap(({ environment }) => environment?.variables ?? []);
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(settings))) {
    throw new Error("The local stack gives every function the same settings, but infra/ no longer does.");
  }
  return settings;
}
