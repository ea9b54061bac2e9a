import { config } from "./config.ts";
import { allow, type Statement } from "./policy.ts";
import { keepsData } from "./stage.ts";

type Rule = Omit<aws.types.input.s3.BucketLifecycleConfigurationRule, "status">;

const days = config.retentionDays;
/** Scratch files need only outlive the message or task that made them. */
const workDays = 1 + Math.ceil(config.media.deadlineSeconds / 86_400);

export const inbox = defineBucket(
  "Inbox",
  // Any origin, since a browser's upload is authorised by its presigned URL.
  { versioning: true, cors: { allowMethods: ["PUT"], exposeHeaders: ["ETag", "x-amz-version-id"] } },
  [
    // An overwritten version is still a message that can be retried.
    { id: "retention", expiration: { days }, noncurrentVersionExpiration: { noncurrentDays: days } },
    { id: "delete-markers", expiration: { expiredObjectDeleteMarker: true } },
  ],
);

export const results = defineBucket("Results", { cors: false }, [
  { id: "retention", expiration: { days } },
  { id: "work", filter: { prefix: "work/" }, expiration: { days: workDays } },
]);

/** SST's bucket blocks public access and refuses plain HTTP. */
function defineBucket(name: string, args: sst.aws.BucketArgs, rules: Rule[]): sst.aws.Bucket {
  // Without this, a bucket that is kept would lose its policy, versioning and lifecycle.
  const options = { retainOnDelete: keepsData };
  const bucket = new sst.aws.Bucket(name, { ...args, transform: { bucket: { forceDestroy: !keepsData } } }, options);
  new aws.s3.BucketServerSideEncryptionConfiguration(
    `${name}Encryption`,
    { bucket: bucket.name, rules: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: "AES256" } }] },
    options,
  );
  const abandonedUploads: Rule = {
    id: "abandoned-uploads",
    abortIncompleteMultipartUpload: { daysAfterInitiation: 1 },
  };
  new aws.s3.BucketLifecycleConfiguration(
    `${name}Lifecycle`,
    {
      bucket: bucket.name,
      rules: [...rules, abandonedUploads].map((rule) => ({ status: "Enabled", filter: { prefix: "" }, ...rule })),
    },
    options,
  );
  return bucket;
}

export function objectsIn(bucket: sst.aws.Bucket, folders: string[]): $util.Output<string>[] {
  return folders.map((folder) => $interpolate`${bucket.arn}/${folder}/*`);
}

export function readObjects(bucket: sst.aws.Bucket, ...folders: string[]): Statement[] {
  const actions = bucket === inbox ? ["s3:GetObject", "s3:GetObjectVersion"] : ["s3:GetObject"];
  // Without ListBucket, S3 answers 403 for a missing key, which we could not tell from a fault.
  const listing = bucket === inbox ? ["s3:ListBucket", "s3:ListBucketVersions"] : ["s3:ListBucket"];
  return [allow(actions, objectsIn(bucket, folders)), allow(listing, [bucket.arn])];
}

export function writeObjects(bucket: sst.aws.Bucket, ...folders: string[]): Statement {
  return allow(["s3:PutObject"], objectsIn(bucket, folders));
}

export function deleteObjects(bucket: sst.aws.Bucket, ...folders: string[]): Statement {
  return allow([bucket === inbox ? "s3:DeleteObjectVersion" : "s3:DeleteObject"], objectsIn(bucket, folders));
}
