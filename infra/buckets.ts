import type { Config } from "@mediabus/core/config";
import { allow, type Statement } from "./policy.ts";
import type { Scope } from "./scope.ts";
import { overlay } from "./transform.ts";

type Rule = Omit<aws.types.input.s3.BucketLifecycleConfigurationRule, "status">;
export type Bucket = sst.aws.Bucket & { isVersioned: boolean };

export interface Buckets {
  inbox: Bucket;
  results: Bucket;
}

export function defineBuckets(scope: Scope, config: Config): Buckets {
  const days = config.retentionDays;
  const deadlineDays = Math.ceil(config.media.deadlineSeconds / 86_400);
  // CORS admits any origin, since a presigned URL is what authorises a browser. Only the HTTP API links it to a file.
  const linked = scope.options.http ? (["GET"] as const) : [];
  return {
    inbox: defineBucket(
      scope,
      "Inbox",
      { versioning: true, cors: { allowMethods: ["PUT", ...linked], exposeHeaders: ["ETag", "x-amz-version-id"] } },
      [
        // Expiring only hides a version, and `noncurrentDays` count from then. So they are as few as lets one that was
        // overwritten still be read.
        { id: "retention", expiration: { days }, noncurrentVersionExpiration: { noncurrentDays: deadlineDays } },
        { id: "delete-markers", expiration: { expiredObjectDeleteMarker: true } },
      ],
    ),
    results: defineBucket(scope, "Results", { cors: linked.length > 0 && { allowMethods: [...linked] } }, [
      { id: "retention", expiration: { days } },
      // Scratch files need only outlive the message or task that made them.
      { id: "work", filter: { prefix: "work/" }, expiration: { days: 1 + deadlineDays } },
    ]),
  };
}

/** SST's bucket blocks public access and refuses plain HTTP. */
function defineBucket(scope: Scope, name: string, args: sst.aws.BucketArgs, rules: Rule[]): Bucket {
  const { kmsKey, transform } = scope.options;
  const id = scope.id(name);
  // Without this, a bucket that is kept would lose its policy, versioning and lifecycle.
  const kept = (): $util.CustomResourceOptions => scope.child({ retainOnDelete: scope.keepsData });
  const bucket = new sst.aws.Bucket(
    id,
    { ...args, transform: { bucket: overlay({ forceDestroy: !scope.keepsData }, transform.bucket) } },
    kept(),
  );
  const encryption = kmsKey
    ? {
        applyServerSideEncryptionByDefault: { sseAlgorithm: "aws:kms", kmsMasterKeyId: kmsKey },
        bucketKeyEnabled: true,
      }
    : { applyServerSideEncryptionByDefault: { sseAlgorithm: "AES256" } };
  new aws.s3.BucketServerSideEncryptionConfiguration(
    `${id}Encryption`,
    { bucket: bucket.name, rules: [encryption] },
    kept(),
  );
  const abandonedUploads: Rule = {
    id: "abandoned-uploads",
    abortIncompleteMultipartUpload: { daysAfterInitiation: 1 },
  };
  new aws.s3.BucketLifecycleConfiguration(
    `${id}Lifecycle`,
    {
      bucket: bucket.name,
      rules: [...rules, abandonedUploads].map((rule) => ({ status: "Enabled", filter: { prefix: "" }, ...rule })),
    },
    kept(),
  );
  return Object.assign(bucket, { isVersioned: args.versioning === true });
}

export function objectsIn(bucket: Bucket, folders: string[]): $util.Output<string>[] {
  return folders.map((folder) => $interpolate`${bucket.arn}/${folder}/*`);
}

export function readObjects(bucket: Bucket, ...folders: string[]): Statement[] {
  const actions = bucket.isVersioned ? ["s3:GetObject", "s3:GetObjectVersion"] : ["s3:GetObject"];
  // Without ListBucket, S3 answers 403 for a missing key, which we could not tell from a fault.
  const listing = bucket.isVersioned ? ["s3:ListBucket", "s3:ListBucketVersions"] : ["s3:ListBucket"];
  return [allow(actions, objectsIn(bucket, folders)), allow(listing, [bucket.arn])];
}

export function writeObjects(bucket: Bucket, ...folders: string[]): Statement {
  return allow(["s3:PutObject"], objectsIn(bucket, folders));
}

export function deleteObjects(bucket: Bucket, ...folders: string[]): Statement {
  return allow([bucket.isVersioned ? "s3:DeleteObjectVersion" : "s3:DeleteObject"], objectsIn(bucket, folders));
}
