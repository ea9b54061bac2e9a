import * as z from "zod";
import { checked } from "./checked.ts";
import { MediabusError } from "./error.ts";
import { warnOfSlips, warnOfUnknown } from "./unknown-options.ts";

/** Where a stack's parts are. The first two are enough, except for `presignDownload` and `subscribe`. */
export interface Coordinates {
  inboxBucket: string;
  apiFunction: string;
  resultsBucket?: string;
  busName?: string;
  tasksTable?: string;
  messagesTable?: string;
  stateMachineArn?: string;
  region?: string;
}

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** What is left out is found as the AWS SDK always finds it: from variables, the profile or the role. */
export interface AwsSettings {
  region?: string;
  endpoint?: string;
  credentials?: Credentials | (() => Promise<Credentials>);
}

const awsNames: Record<keyof AwsSettings, unknown> = { region: 1, endpoint: 1, credentials: 1 };

/** An endpoint is taken at its word, whatever the profile says of how to choose one. */
export function sdkSettings({ region, endpoint, credentials }: AwsSettings): AwsSettings {
  const fixed = { useFipsEndpoint: false, useDualstackEndpoint: false, forcePathStyle: true, defaultsMode: "standard" };
  return { region, credentials, ...(endpoint && { endpoint, ...fixed }) };
}

const optional = z.string().optional();
const Coordinates = z.object({
  inboxBucket: z.string().min(1),
  apiFunction: z.string().min(1),
  resultsBucket: optional,
  busName: optional,
  tasksTable: optional,
  messagesTable: optional,
  stateMachineArn: optional,
  region: optional,
});

export async function findCoordinates(options: ({ stage: string } | Coordinates) & AwsSettings): Promise<Coordinates> {
  const { data: given } = Coordinates.safeParse(options);
  // A stack's outputs are taken whole, and hold more than the client reads.
  (given ? warnOfSlips : warnOfUnknown)("connect()", options, { stage: 1, ...awsNames, ...Coordinates.shape });
  if (given) return given;
  if ("stage" in options && options.stage) return readStage(options.stage, options);
  throw new MediabusError("badRequest", "Give connect() a stage, or both inboxBucket and apiFunction.");
}

async function readStage(stage: string, aws: AwsSettings): Promise<Coordinates> {
  const { GetParameterCommand, ParameterNotFound, SSMClient } = await import("@aws-sdk/client-ssm");
  const ssm = new SSMClient(sdkSettings(aws));
  const name = `/mediabus/${stage}/stack`;
  try {
    const { Parameter } = await ssm.send(new GetParameterCommand({ Name: name }));
    return checked(Coordinates, JSON.parse(Parameter?.Value ?? "null"), `The SSM parameter ${name}`);
  } catch (error) {
    if (!(error instanceof ParameterNotFound)) throw error;
    const advice = `Check the name, AWS_REGION and AWS_PROFILE, or deploy it: npx sst deploy --stage ${stage}`;
    throw new MediabusError("notFound", `There is no stage "${stage}" in ${await ssm.config.region()}. ${advice}`);
  } finally {
    ssm.destroy();
  }
}
