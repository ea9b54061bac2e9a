import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { config } from "./config.ts";
import { policyOf } from "./policy.ts";
import { arnOf, physicalName } from "./stage.ts";

export type Code = Partial<aws.lambda.FunctionArgs>;

const configJson = JSON.stringify(config);
const imagesKept = 10;

// SST runs this from the repository's root. The Dockerfile copies the worker's bundle and the config from dist/.
execFileSync(process.execPath, ["packages/local/src/build/main.js", "handlers"], { stdio: "inherit" });
mkdirSync("dist", { recursive: true });
writeFileSync("dist/config.json", configJson);

/** The very bundle that the local stack and the tests run, with the config beside it. */
export function zipOf(handler: string): Code {
  return {
    runtime: "nodejs24.x",
    architectures: ["arm64"],
    handler: "index.handler",
    code: new $util.asset.AssetArchive({
      ".": new $util.asset.FileArchive(resolve("dist/handlers", handler)),
      "config.json": new $util.asset.StringAsset(configJson),
    }),
  };
}

const repository = new aws.ecr.Repository("WorkerRepository", {
  name: physicalName("worker").toLowerCase(),
  forceDelete: true,
});

new aws.ecr.LifecyclePolicy("WorkerRepositoryLifecycle", {
  repository: repository.name,
  policy: JSON.stringify({
    rules: [
      {
        rulePriority: 1,
        selection: { tagStatus: "untagged", countType: "imageCountMoreThan", countNumber: imagesKept },
        action: { type: "expire" },
      },
    ],
  }),
});

// Left to Lambda, each of the three workers would write this policy, and they can fail by racing to.
const pullPolicy = new aws.ecr.RepositoryPolicy("WorkerRepositoryPolicy", {
  repository: repository.name,
  policy: policyOf([
    {
      Effect: "Allow",
      Action: ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"],
      Principal: { Service: "lambda.amazonaws.com" },
      Condition: { ArnLike: { "aws:SourceArn": arnOf("lambda", "function:*") } },
    },
  ]),
});

const login = aws.ecr.getAuthorizationTokenOutput({ registryId: repository.registryId });

const image = new dockerbuild.Image("WorkerImage", {
  context: { location: resolve(".") },
  dockerfile: { location: resolve("packages/functions/Dockerfile") },
  buildArgs: { SPEECH_MODEL: config.media.audio.localModel },
  platforms: ["linux/amd64"],
  buildOnPreview: false,
  push: true,
  tags: [$interpolate`${repository.repositoryUrl}:latest`],
  registries: [{ address: login.proxyEndpoint, username: login.userName, password: $util.secret(login.password) }],
});

/** By digest, so that a new image is a change to the functions. */
export const workerImage: Code = {
  packageType: "Image",
  architectures: ["x86_64"],
  imageUri: pullPolicy.id.apply(() => $interpolate`${repository.repositoryUrl}@${image.digest}`),
};
