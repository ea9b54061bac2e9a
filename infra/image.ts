import { join } from "node:path";
import { writeImageContext } from "@mediabus/local/image-context";
// SST always installs this, but makes a global of it only for an app that lists it among its providers.
import { Image, type ImageArgs } from "@pulumi/docker-build";
import { packageRoot } from "./deployment.ts";
import { bootBuilder } from "./image-builder.ts";
import type { Fit } from "./model-fit.ts";
import { policyOf } from "./policy.ts";
import type { Scope } from "./scope.ts";
import { transformed } from "./transform.ts";

export interface WorkerImage {
  /** By digest, so that a new image is a change to the functions. */
  uri: $util.Output<string>;
  resource: $util.Resource;
}

/** Ten images, and the cache that each of their builds replaced. */
const imagesKept = 20;

export function defineImage(scope: Scope, { config, ocr }: Pick<Fit, "config" | "ocr">): WorkerImage {
  const { imageSetup, transform } = scope.options;
  const folder = join($cli.paths.work, "mediabus", scope.prefix);
  writeImageContext(folder, { packageRoot: packageRoot(), config, ocr, imageSetup, target: "worker" });

  const { repository, pullPolicy } = defineRepository(scope);
  const login = aws.ecr.getAuthorizationTokenOutput({ registryId: repository.registryId }, { parent: repository });
  const builder = process.env.BUILDX_BUILDER;
  const cache = $interpolate`${repository.repositoryUrl}:cache`;
  const args: ImageArgs = {
    context: { location: folder },
    dockerfile: { location: join(folder, "Dockerfile") },
    // So that CI, or a new laptop, neither fetches the models again nor pushes them. ECR takes only an image's manifest.
    cacheFrom: [{ registry: { ref: cache } }],
    cacheTo: [{ registry: { ref: cache, imageManifest: true, ociMediaTypes: true, mode: "max" } }],
    builder: builder ? { name: builder } : undefined,
    platforms: ["linux/amd64"],
    buildOnPreview: false,
    push: true,
    tags: [$interpolate`${repository.repositoryUrl}:latest`],
    registries: [{ address: login.proxyEndpoint, username: login.userName, password: $util.secret(login.password) }],
  };
  const afterBuilder = scope.child({ dependsOn: bootBuilder().then<$util.Resource[]>(() => []) });
  const image = new Image(...transformed<ImageArgs>(transform.image, scope.id("WorkerImage"), args, afterBuilder));
  return { uri: pullPolicy.id.apply(() => $interpolate`${repository.repositoryUrl}@${image.digest}`), resource: image };
}

function defineRepository(scope: Scope): { repository: aws.ecr.Repository; pullPolicy: aws.ecr.RepositoryPolicy } {
  const repository = new aws.ecr.Repository(
    scope.id("WorkerRepository"),
    { name: scope.physicalName("worker").toLowerCase(), forceDelete: true },
    scope.child(),
  );

  const expiry = {
    rulePriority: 1,
    selection: { tagStatus: "untagged", countType: "imageCountMoreThan", countNumber: imagesKept },
    action: { type: "expire" },
  };
  new aws.ecr.LifecyclePolicy(
    scope.id("WorkerRepositoryLifecycle"),
    { repository: repository.name, policy: JSON.stringify({ rules: [expiry] }) },
    scope.child(),
  );

  // Left to Lambda, each of the workers would write this policy, and they can fail by racing to.
  const policy = policyOf([
    {
      Effect: "Allow",
      Action: ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"],
      Principal: { Service: "lambda.amazonaws.com" },
      Condition: { ArnLike: { "aws:SourceArn": scope.arnOf("lambda", "function:*") } },
    },
  ]);
  const pullPolicy = new aws.ecr.RepositoryPolicy(
    scope.id("WorkerRepositoryPolicy"),
    { repository: repository.name, policy },
    scope.child(),
  );
  return { repository, pullPolicy };
}
